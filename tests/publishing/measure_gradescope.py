"""The autograder's peak memory and processor time, on Linux.

python -m tests.publishing.measure_gradescope ASSIGNMENT FILE...
"""

import contextlib
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from grader._authoring.assignment import load_assignment
from grader._publishing.gradescope.export import write_autograder
from tests.publishing.container import Container


def megabytes_in_use():
    """As a container counts it: shared pages once, and mapped files whole."""
    anonymous, files = 0, {}
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            for region in process.memory_maps():
                if region.path.startswith("/"):
                    files[region.path] = max(files.get(region.path, 0), region.rss)
                else:
                    anonymous += region.pss
    return (anonymous + sum(files.values())) >> 20


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main(assignment, *files):
    with tempfile.TemporaryDirectory() as root, ThreadPoolExecutor() as pool:
        upload = Path(root, "autograder.zip")
        options = {"language": "en", "memory_mb": 768, "minutes": 10}
        write_autograder(load_assignment(assignment), upload, **options)
        container = Container(upload, Path(root))
        container.set_up()
        for file in map(Path, files):
            peak, before = 0, processor_seconds()
            run = pool.submit(container.submit, {file.name: file.read_text(encoding="utf-8")})
            while not run.done():
                peak = max(peak, megabytes_in_use())
                time.sleep(0.05)
            status, score = run.result()["extra_data"]["status"], run.result()["score"]
            print(f"{file}: {status}, {score:g}, {peak} MB, {processor_seconds() - before:.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""`pool.py nbclient|otter PROCESSES FOLDER`: put each notebook of the folder through the tool.

Runs in the tool's own environment, and writes what the tool returned to results.json.
"""

import json
import sys
from functools import partial
from pathlib import Path


def nbclient(path):
    """Only runs the notebook, with the default settings. A cell that fails is an error."""
    import nbformat
    from nbclient import NotebookClient

    NotebookClient(nbformat.read(path, as_version=4)).execute()


def otter(path):
    from otter.api import grade_submission

    results = grade_submission(str(path), "autograder.zip", quiet=True)
    return {question: results.get_score(question) for question in results.results}


def twice_if_need_be(tool, path):
    try:
        return tool(path)
    except RuntimeError:  # kernels that start side by side now and then pick the same port
        return tool(path)


if __name__ == "__main__":
    name, processes, folder = sys.argv[1:]
    work = partial(twice_if_need_be, {"nbclient": nbclient, "otter": otter}[name])
    paths = sorted(Path(folder).resolve().glob("*.ipynb"))
    if processes == "1":
        results = list(map(work, paths))
    else:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(int(processes)) as pool:
            results = list(pool.map(work, paths))
    by_student = {path.stem: result for path, result in zip(paths, results, strict=True)}
    Path("results.json").write_text(json.dumps(by_student))

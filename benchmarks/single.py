"""One correct `logistic` notebook: `grade FILE` and `--watch`, against bare nbclient running it.

Each figure is a median. The whole commands take turns, after a round that is not timed, and
`grade` must give full marks. A regrade is timed from saving a changed notebook until its report
has been printed, for a light exercise and for one that trains a model.
"""

import json
import signal
import subprocess
import threading
import time
from pathlib import Path
from statistics import median

from benchmarks import logistic_class
from benchmarks.environments import BenchmarkError, Environment, say
from benchmarks.notebooks import save
from benchmarks.runs import bare_nbclient, hand_in, require
from benchmarks.table import Row

_FILE = "submissions/logistic.ipynb"
_WATCHED = ("sigmoid", "logistic-regression")
_PAUSE = 1  # seconds between a report and the next save
_PATIENCE = 300  # seconds for all the regrades of one exercise


def measure(ours: Environment, jobs: int, quick: bool) -> list[Row]:
    rounds = 1 if quick else 5
    folder = hand_in("single", {"logistic": logistic_class.correct(0)})
    timings = []
    for number in range(rounds + 1):
        say(f"round {number} of {rounds}" if number else "warming up")
        ours.empty_cache()
        empty = ours.time("grade", _FILE, cwd=folder)
        bare = bare_nbclient(ours, folder, 1)
        timings.append((empty, bare, ours.time("grade", _FILE, cwd=folder)))
    empty, bare, filled = map(median, zip(*timings[1:], strict=True))
    return [
        Row("`grade FILE`, empty cache / bare nbclient", empty, bare),
        Row("`grade FILE`, filled cache / bare nbclient", filled, bare, at_most=1.3),
        *(
            Row(
                f"`--watch` regrade of `{exercise}` / bare nbclient",
                median(_regrades(ours, folder, exercise, rounds)),
                bare,
                at_most=0.3,
            )
            for exercise in _WATCHED
        ),
    ]


def _regrades(ours: Environment, folder: Path, exercise: str, count: int) -> list[float]:
    say(f"watching {exercise}")
    report, timings = folder / "report.json", []
    with subprocess.Popen(
        ["grade", _FILE, "--watch", "--only", exercise, "--json", report],
        cwd=folder,
        env=ours.variables,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as watcher:
        deadline = threading.Timer(_PATIENCE, watcher.kill)
        deadline.start()
        try:
            _await_report(watcher)
            for number in range(1, count + 1):
                notebook = logistic_class.correct(number)
                report.unlink()
                time.sleep(_PAUSE)
                start = time.perf_counter()
                save(notebook, folder / _FILE)
                _await_report(watcher)
                timings.append(time.perf_counter() - start)
                result = json.loads(report.read_bytes())
                require("--watch", {exercise: result["score"]}, {exercise: result["max_score"]})
        finally:
            deadline.cancel()
            watcher.send_signal(signal.SIGINT)
    return timings


def _await_report(watcher: subprocess.Popen[str]) -> None:
    assert watcher.stderr
    if not (line := watcher.stderr.readline()).startswith("Watching"):
        raise BenchmarkError(f"`grade --watch` gave no report: {line or 'it ended'}")

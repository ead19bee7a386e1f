"""The four-question homework, graded by propgrade, otter-grader and nbgrader in turn.

All get the same students' code and as many processes, and assert the same properties on as many
cases from the same generators. Each is timed once, from its start to its end, after a warm-up
that is not timed, and every question's score is checked. propgrade starts with an empty cache,
and it alone confines the code, diagnoses mistakes and writes HTML reports in the time shown.
"""

from benchmarks import four_questions
from benchmarks.environments import Environment, say
from benchmarks.peer_setups import run_nbgrader, run_otter
from benchmarks.runs import grade_batch, hand_in, require
from benchmarks.table import Row

_PEERS = {"otter-grader": ("7.0.0", run_otter), "nbgrader": ("0.9.6", run_nbgrader)}


def measure(ours: Environment, jobs: int, quick: bool) -> list[Row]:
    size = 5 if quick else 100
    notebooks, warm_up = four_questions.notebooks(size), four_questions.notebooks(1)

    options = ("--assignment", four_questions.ASSIGNMENT)
    grade_batch(ours, hand_in("peers-warm-up", warm_up), jobs, *options)
    batch = grade_batch(ours, hand_in("peers-propgrade", notebooks), jobs, *options)
    require("propgrade", batch.scores, four_questions.expected_scores(size, follow_through=True))

    seconds = {}
    for name, (version, run) in _PEERS.items():
        peer = Environment(name, f"{name}=={version}")
        run(peer, warm_up, 1)
        say(f"{name} is grading {size} notebooks, at a few seconds each")
        seconds[peer.label()], scores = run(peer, notebooks, jobs)
        say(f"{name}: {seconds[peer.label()]:.1f} s")
        require(name, scores, four_questions.expected_scores(size, follow_through=False))

    return [
        Row(
            f"{size} four-question notebooks: {label} / `grade batch`",
            taken,
            batch.seconds,
            at_least=6,
        )
        for label, taken in seconds.items()
    ]

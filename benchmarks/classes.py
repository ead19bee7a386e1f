"""A class of `logistic` notebooks: all correct, and then with mistakes in half of them.

The baseline is bare nbclient, which only runs the correct notebooks, in as many processes. Each
side is timed once, as a whole command, after a warm-up that is not timed. Points must be lost in
just the exercises that hold a mistake, and follow-through must have happened.
"""

from benchmarks import logistic_class
from benchmarks.environments import BenchmarkError, Environment, say
from benchmarks.notebooks import student_id
from benchmarks.runs import Batch, bare_nbclient, grade_batch, hand_in, require
from benchmarks.table import Row


def measure(ours: Environment, jobs: int, quick: bool) -> list[Row]:
    size = 4 if quick else 30
    correct = {student_id(number): logistic_class.correct(number) for number in range(size)}
    mixed, at_fault = dict(correct), {student: set[str]() for student in correct}
    for number, student in enumerate(list(correct)[::2]):
        mixed[student], at_fault[student] = logistic_class.flawed(size + number)

    warm_up = hand_in("class-warm-up", {student_id(0): logistic_class.correct(0)})
    bare_nbclient(ours, warm_up, 1)
    grade_batch(ours, warm_up, jobs)

    folder = hand_in("class-correct", correct)
    bare = bare_nbclient(ours, folder, jobs)
    say(f"bare nbclient: {bare:.1f} s")
    all_correct = grade_batch(ours, folder, jobs)
    require("grade batch", _lost(all_correct), {student: set() for student in correct})
    half_wrong = grade_batch(ours, hand_in("class-mixed", mixed), jobs)
    require("grade batch", _lost(half_wrong), at_fault)
    if not _followed_through(half_wrong):
        raise BenchmarkError("No mistake led to follow-through, so the class is too easy.")

    return [
        Row(
            f"{size} correct notebooks: `grade batch` / bare nbclient",
            all_correct.seconds,
            bare,
            at_most=0.5,
        ),
        Row(
            f"{size} notebooks: half with mistakes / all correct",
            half_wrong.seconds,
            all_correct.seconds,
            at_most=1.5,
        ),
    ]


def _lost(batch: Batch) -> dict[str, set[str]]:
    """The exercises in which each student lost points, leaving out those who were not graded."""
    return {
        student: {e["id"] for e in report["exercises"] if e["score"] < e["max_score"]}
        for student, report in batch.reports.items()
        if report["exercises"]
    }


def _followed_through(batch: Batch) -> bool:
    exercises = (exercise for report in batch.reports.values() for exercise in report["exercises"])
    return any(check["stand_ins"] for exercise in exercises for check in exercise["checks"])

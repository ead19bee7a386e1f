"""From 100 to 1,000 submissions, graded on one exercise: does each cost more time or memory?

Start-up is spread over more submissions in the larger class, which could hide a slowdown, so the
time is also given without it: less the time of a class with one submission for each process. The
memory is the peak resident size of the `grade batch` process alone.
"""

from benchmarks import four_questions
from benchmarks.environments import Environment
from benchmarks.runs import Batch, grade_batch, hand_in, require
from benchmarks.table import Row

_EXERCISE = "sigmoid"
_GROWTH = 1.25


def measure(ours: Environment, jobs: int, quick: bool) -> list[Row]:
    few, many = (5 * jobs, 20 * jobs) if quick else (100, 1000)
    least = min(jobs, few // 2)
    _warm_up, start, small, large = (_grade(ours, n, jobs) for n in (1, least, few, many))
    sizes = f"{many:,} / {few} submissions"
    return [
        Row(
            f"{sizes}: time for each",
            1000 * large.seconds / many,
            1000 * small.seconds / few,
            "ms",
            at_most=_GROWTH,
        ),
        Row(
            f"{sizes}: time for each, without start-up",
            1000 * (large.seconds - start.seconds) / (many - least),
            1000 * (small.seconds - start.seconds) / (few - least),
            "ms",
            at_most=_GROWTH,
        ),
        Row(
            f"{sizes}: the coordinator's peak memory",
            large.peak_mib,
            small.peak_mib,
            "MiB",
            at_most=_GROWTH,
        ),
    ]


def _grade(ours: Environment, size: int, jobs: int) -> Batch:
    folder = hand_in(f"scale-{size}", four_questions.notebooks(size, only=_EXERCISE))
    options = ("--assignment", four_questions.ASSIGNMENT, "--only", _EXERCISE)
    batch = grade_batch(ours, folder, jobs, *options)
    scores = four_questions.expected_scores(size, follow_through=True)
    expected = {student: {_EXERCISE: points[_EXERCISE]} for student, points in scores.items()}
    require("grade batch", batch.scores, expected)
    return batch

"""Gradescope's results.json. Call these while `speaking` the students' language."""

from collections.abc import Collection, Iterator

import msgspec

from grader._i18n import _
from grader._report import wording
from grader._report.digest import Digest
from grader._report.plain import describe_check
from grader._result import CheckResult, Result


class _Test(msgspec.Struct, kw_only=True):
    name: str
    number: str
    score: float
    max_score: float
    status: str
    output: str
    output_format: str = "text"
    visibility: str = "visible"


def graded(result: Result, hidden: Collection[str]) -> bytes:
    """A test for each check. Until grades are published, nothing tells of the `hidden` ones."""
    shown = _without(result, hidden)
    digest = Digest(shown)
    repeats = {
        check.id: _repeat(task.failures[0], news)
        for task in digest.to_fix
        for check, news in task.other_failures()
    }
    tests = [
        _Test(
            name=wording.printable(wording.check_name(check)),
            number=number,
            score=check.score,
            max_score=check.max_score,
            status="passed" if check.status == "passed" else "failed",
            output=wording.printable(repeats.get(check.id) or _explanation(check)),
            visibility="after_published" if check.id in hidden else "visible",
        )
        for number, check in _numbered(result)
    ]
    summary = [
        _("Graded {file}.", file=result.file),
        wording.verdict(shown, digest) if not hidden else _hidden_notice(result, shown),
        *result.notes,
        *(line for lines in wording.remarks(shown, digest).values() for line in lines),
    ]
    awaits_review = any(check.status == "review" for check in result.checks())
    return _encode(
        "review" if awaits_review else "graded",
        result.score,
        "\n".join(summary),
        tests,
        isolation=result.isolation.level,
        versions=result.versions,
    )


def unreadable(reason: str) -> bytes:
    title = _("Not graded: the submission could not be read")
    return _notice("unreadable", title, reason)


def not_graded() -> bytes:
    title = _("Not graded: the autograder failed")
    explanation = _(
        "The autograder stopped before it had graded your work. The 0 shown is not your score: "
        "Gradescope needs a number here. Submit again, and tell your instructor if this repeats."
    )
    return _notice("grader-error", title, explanation)


def _without(result: Result, hidden: Collection[str]) -> Result:
    replace = msgspec.structs.replace
    exercises = [
        replace(exercise, checks=tuple(c for c in exercise.checks if c.id not in hidden))
        for exercise in result.exercises
    ]
    points = sum(check.max_score for exercise in exercises for check in exercise.checks)
    return replace(result, exercises=tuple(exercises), max_score=points)


def _hidden_notice(result: Result, shown: Result) -> str:
    return _(
        "Points from hidden checks, shown when grades are published: {points}.",
        points=wording.points(result.max_score - shown.max_score),
    )


def _numbered(result: Result) -> Iterator[tuple[str, CheckResult]]:
    for major, exercise in enumerate(result.exercises, 1):
        for minor, check in enumerate(exercise.checks, 1):
            yield f"{major}.{minor}", check


def _explanation(check: CheckResult) -> str:
    if check.status == "passed":
        return ""
    if check.status == "review":
        return f"{wording.review_notice()}\n{describe_check(check)}\n\n{check.answer or ''}"
    return describe_check(check)


def _repeat(first: CheckResult, news: list[str]) -> str:
    return "\n".join([*news, _("Begin with the check “{title}”.", title=first.title)])


def _notice(status: str, title: str, explanation: str) -> bytes:
    """The title is a test's name too, because those are what Gradescope lists beside a score."""
    text = wording.printable(explanation)
    test = _Test(name=title, number="0", score=0, max_score=0, status="failed", output=text)
    return _encode(status, 0, f"{title}\n{text}", [test])


def _encode(status: str, score: float, output: str, tests: list[_Test], **extra: object) -> bytes:
    results = {
        "score": score,
        "output": wording.printable(output),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": {"status": status, **extra},
    }
    return msgspec.json.format(msgspec.json.encode(results))

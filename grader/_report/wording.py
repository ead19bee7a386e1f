"""The phrases that all reports share."""

import re
from collections.abc import Sequence

from grader._i18n import N_, _
from grader._report.digest import Digest, Task
from grader._result import CheckResult, ExerciseResult, Frame, Result, Status, Unchecked

_STATUS_WORDS: dict[Status, str] = {
    "passed": N_("passed"),
    "failed": N_("failed"),
    "error": N_("error"),
    "timeout": N_("too slow"),
    "missing": N_("not written"),
    "review": N_("awaiting review"),
}
MARKS: dict[Status, str] = {
    "passed": "✓",
    "failed": "✗",
    "error": "✗",
    "timeout": "✗",
    "missing": "○",
    "review": "?",
}
_BY_URGENCY: tuple[Status, ...] = ("failed", "error", "timeout", "missing", "review")
# Control characters but tab and newline, overrides of writing direction, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that would act on a terminal rather than appear in it."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def points(value: float) -> str:
    return f"{round(value, 2):g}"


def out_of(scored: CheckResult | ExerciseResult | Result) -> str:
    return f"{points(scored.score)} / {points(scored.max_score)}"


def status_word(status: Status) -> str:
    return _(_STATUS_WORDS[status])


def check_name(check: CheckResult) -> str:
    if check.function is None:
        return check.title
    return _("{name}: {text}", name=check.function, text=check.title)


def listed(names: Sequence[str]) -> str:
    return _(", ").join(names)


def verdict(result: Result, digest: Digest) -> str:
    """What the score means, in a sentence or two. It never says "all" of a partial check."""
    if digest.untouched:
        sentence = _("Nothing is written yet. Begin with {name}.", name=digest.to_write[0].name)
    elif digest.to_fix:
        sentence = _("Begin by fixing {name}.", name=digest.to_fix[0].name)
    elif digest.to_write:
        sentence = _("Good so far. Next, write {name}.", name=digest.to_write[0].name)
    elif digest.to_review:
        sentence = _("Nothing is marked wrong, but some points await review.")
    elif not result.max_score:
        sentence = _("Nothing could be checked here.")
    elif result.unchecked:
        sentence = _("Every check that ran has passed.")
    else:
        sentence = _("Every check has passed.")
    if not result.unchecked:
        return sentence
    return _(
        "{verdict} Points not checked here: {points}.",
        verdict=sentence,
        points=points(digest.unchecked_points),
    )


def overall_status(exercise: ExerciseResult) -> Status:
    """The most pressing status among the checks: wrong work, then unwritten, then unread."""
    statuses = {check.status for check in exercise.checks}
    return next((status for status in _BY_URGENCY if status in statuses), "passed")


def to_do_line(exercise: ExerciseResult, tasks: list[Task]) -> str:
    if not any(task.checks[0].function for task in tasks):
        return exercise.title
    names = [task.checks[0].function or _("the derivation") for task in tasks]
    return _("{name}: {text}", name=exercise.title, text=listed(names))


def review_notice() -> str:
    return _("These points are added once your instructor has accepted the answer.")


def remarks(result: Result, digest: Digest) -> dict[str, list[str]]:
    """The short lists that close a report, by heading."""
    helped = [task.name for task in digest.helped]
    stand_ins = list(dict.fromkeys(name for task in digest.helped for name in task.stand_ins))
    sections = {
        _("Advice that costs no points"): [
            _("{name}: {text}", name=task.name, text=hint)
            for task in digest.advised
            for hint in task.advice
        ],
        _("Follow-through"): [follow_through(helped, stand_ins)] if helped else [],
        _("Not checked here"): [unchecked_line(item) for item in result.unchecked],
    }
    return {title: items for title, items in sections.items() if items}


def points_to_gain(task: Task) -> str:
    return _("points to gain: {points}", points=points(task.lost))


def follow_through(helped: Sequence[str], stand_ins: Sequence[str]) -> str:
    return _(
        "One mistake costs points only once, so correct code stood in for your {others} "
        "when checking {names}.",
        names=listed(helped),
        others=listed(stand_ins),
    )


def unchecked_line(item: Unchecked) -> str:
    return _(
        "{exercise} (points: {points}): {reason}",
        exercise=item.exercise,
        points=points(item.points),
        reason=item.reason,
    )


def frame_heading(frame: Frame) -> str:
    if frame.function is None:
        return frame.place
    return _("{place}, in {function}", place=frame.place, function=frame.function)


def isolation_line(result: Result) -> str:
    return _("Isolation: {description}", description=result.isolation.description)

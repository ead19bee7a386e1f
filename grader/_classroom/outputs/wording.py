"""The phrases that the class page, the reports and the terminal share."""

from collections.abc import Sequence

from grader._classroom.records import Override, Status
from grader._classroom.standings import Standing
from grader._i18n import N_, _

STATUS_WORDS: dict[Status, str] = {
    "graded": N_("graded"),
    "review": N_("awaiting review"),
    "unreadable": N_("unreadable"),
    "missing": N_("not handed in"),
    "grader-error": N_("grader error"),
}
_MOST_NAMED = 8


def shown_points(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def some(names: Sequence[str]) -> str:
    return f"{', '.join(names[:_MOST_NAMED])}{', …' * (len(names) > _MOST_NAMED)}"


def describe_override(override: Override) -> str:
    return _(
        "{time}, {who}: {exercise} = {points} ({why})",
        time=f"{override.made:%Y-%m-%d %H:%M}",
        who=override.who,
        exercise=override.exercise,
        points=shown_points(override.points) or "auto",
        why=override.why,
    )


def adjustments(standing: Standing) -> list[str]:
    """Why the grade is not the grader's own, for the student to read."""
    notes = [
        _(
            "Your instructor set the points for {exercise} to {points}: {why}",
            exercise=exercise,
            points=shown_points(standing.points[exercise]),
            why=override.why,
        )
        for exercise, override in standing.overrides.items()
        if exercise in standing.points
    ]
    if standing.penalty:
        notes.append(_lateness(standing))
    return notes


def remarks(standing: Standing) -> list[str]:
    """All that the instructor should know about one row."""
    receipt = standing.receipt
    conditional = [
        (standing.is_unknown, _("Not on the roster.")),
        (standing.perhaps, _("It may be: {names}.", names=some(standing.perhaps))),
        (receipt and receipt.marked_late, _("Marked LATE by Canvas.")),
        (standing.days_late, _lateness(standing)),
        (standing.extension, _("Has an extension.")),
        (standing.is_outdated, _("Graded under earlier settings, from another source.")),
    ]
    overrides = [
        _("The files have changed since {exercise} was overridden.", exercise=item.exercise)
        if item in standing.stale_overrides
        else _("Overridden: {exercise}.", exercise=item.exercise)
        for item in standing.overrides.values()
    ]
    return [*standing.notes, *(text for applies, text in conditional if applies), *overrides]


def _lateness(standing: Standing) -> str:
    return _(
        "Days late: {days}. Points taken off: {points}.",
        days=standing.days_late,
        points=shown_points(standing.penalty),
    )

"""The few lines that end a batch: what was done, and what needs the instructor."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader._classroom.intake.layouts import Download
from grader._classroom.outputs.wording import some
from grader._classroom.standings import Register, Standing
from grader._i18n import _


@dataclass(frozen=True)
class Summary:
    lines: list[str]
    has_faults: bool


def summarise(
    register: Register, download: Download, graded: int, replaced: list[str], out: Path
) -> Summary:
    def who(applies: Callable[[Standing], object]) -> list[str]:
        return [standing.student for standing in register.standings if applies(standing)]

    count = sum(bool(hand_in.files) for hand_in in download.hand_ins)
    faults = [standing for standing in register.standings if standing.status == "grader-error"]
    late = register.settings.late
    lists = {
        _("Awaiting review"): who(lambda s: s.status == "review"),
        _("Unreadable"): who(lambda s: s.status == "unreadable"),
        _("Not handed in"): who(lambda s: s.status == "missing" and not s.perhaps),
        _("Not clear which submission is theirs; leave one file, named by the id"): who(
            lambda s: s.status == "missing" and s.perhaps
        ),
        _("Not on the roster"): who(lambda s: s.is_unknown),
        _("Late"): who(lambda s: s.is_late),
        _("No time in the source, so no late penalty"): who(
            lambda s: late.due and s.digest and s.receipt and not s.receipt.submitted
        ),
        _("Extensions that match no student"): [
            e.person.label() for e in register.unused_extensions
        ],
        _("Several files or attempts, or files left out"): who(
            lambda s: s.notes and s.status in ("graded", "review")
        ),
        _("Other files, from another source, were replaced"): replaced,
        _("Files changed since an override"): who(lambda s: s.stale_overrides),
        _("Graded under earlier settings, from another source"): who(lambda s: s.is_outdated),
        _("Ignored, as no one's submission"): download.ignored,
        _("Grader errors, to be tried again by the next run"): [s.student for s in faults],
    }
    lines = [
        _(
            "{title}, from {layout}. Handed in: {count}; graded now: {graded}; unchanged: {kept}.",
            title=register.paper.title,
            layout=download.platform or _("files and folders"),
            count=count,
            graded=graded,
            kept=count - graded,
        ),
        *(
            _("{heading} ({count}): {names}", heading=heading, count=len(names), names=some(names))
            for heading, names in lists.items()
            if names
        ),
        *(faults[0].notes if faults else ()),
        _(
            "The grades are in {grades}; open {page} for the details.",
            grades=out / "grades.csv",
            page=out / "index.html",
        ),
    ]
    return Summary(lines, bool(faults))

"""index.html: the class at a glance, for planning the next lecture. It needs no network."""

import base64
import hashlib
import shlex
import statistics
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from grader._classroom.files import replacing
from grader._classroom.outputs import wording
from grader._classroom.outputs.overview import Overview, ReviewItem
from grader._classroom.outputs.pages import TEMPLATES, render
from grader._classroom.outputs.reports import report_name
from grader._classroom.standings import Register
from grader._i18n import _

_BINS = 10


def write_class_page(folder: Path, register: Register, overview: Overview) -> None:
    scores = [s.score for s in register.standings if s.score is not None]
    max_score = sum(register.paper.points.values())
    counts = Counter(standing.status for standing in register.standings)
    script = (TEMPLATES / "class.js").read_text(encoding="utf-8")
    page = render(
        "class.html",
        register=register,
        overview=overview,
        label=_labels(),
        statuses={status: _(word) for status, word in wording.STATUS_WORDS.items()},
        counts=counts,
        max_score=max_score,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        histogram=_histogram(scores, max_score),
        wording=wording,
        link=lambda student: f"reports/{quote(report_name(student))}.html",
        command=_override_command,
        render_answer=_render_answer,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(folder / "index.html") as file:
        file.writelines(page)


def _histogram(scores: list[float], max_score: float) -> list[tuple[float, float, int]]:
    """Each bin's bounds and count. The last one includes full marks."""
    width = max_score / _BINS
    counts = Counter(min(int(round(score / width, 6)), _BINS - 1) for score in scores)
    return [(at * width, (at + 1) * width, counts[at]) for at in range(_BINS)]


def _render_answer(text: str) -> Markup:
    from grader._report.markdown import render_markdown

    return render_markdown(text)


def _override_command(item: ReviewItem) -> str:
    student, why = item.standing.student, ["--why", "REASON"]
    target = [".", student, item.exercise, "POINTS"]
    words = [*why, "--", *target] if student.startswith("-") else [*target, *why]
    return shlex.join(["grade", "override", *words])


def _labels() -> dict[str, str]:
    return {
        "private": _("For instructors only: this page shows everyone's work."),
        "students": _("Students"),
        "mean": _("Mean"),
        "median": _("Median"),
        "distribution": _("Score distribution"),
        "checks": _("Pass rate of each check"),
        "mistakes": _("Commonest mistakes"),
        "no_mistakes": _("No known mistake was recognised."),
        "queue": _("Review queue"),
        "no_queue": _("Nothing awaits review."),
        "worth": _("Full marks"),
        "settle": _("To settle it, run this in the batch's folder:"),
        "search": _("Search by id, name, status or remark"),
        "shown": _("Shown:"),
        "student": _("Student"),
        "name": _("Name"),
        "status": _("Status"),
        "score": _("Score"),
        "remarks": _("Remarks"),
        "late": _("late"),
        "history": _("Overrides"),
    }

"""Each student's pair of reports, with any override or late penalty worked in."""

import hashlib
import json
import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader._classroom.files import replacing
from grader._classroom.outputs.pages import render
from grader._classroom.outputs.wording import STATUS_WORDS, adjustments
from grader._classroom.records import Outcome, Paper
from grader._classroom.standings import Standing
from grader._i18n import _
from grader._report.json_report import to_json
from grader._result import REPORT_FORMAT, CheckResult, ExerciseResult, Figures, Result

_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]|^\.|^(?i:con|prn|aux|nul|com\d|lpt\d)$')
_LONGEST_NAME = 200  # bytes


def report_name(student: str) -> str:
    """The student's id, unless some system would not take that as a file's name."""
    if not _NOT_IN_A_NAME.search(student) and len(student.encode()) <= _LONGEST_NAME:
        return student
    digest = hashlib.sha256(student.encode()).hexdigest()[:12]
    return f"{_NOT_IN_A_NAME.sub('_', student)[:40]}-{digest}"


def report_files(folder: Path, student: str) -> list[Path]:
    return [folder / "reports" / f"{report_name(student)}.{kind}" for kind in ("html", "json")]


def write_report(folder: Path, student: str, html: str, json_text: str) -> None:
    for path, text in zip(report_files(folder, student), (html, json_text), strict=True):
        with replacing(path) as file:
            file.write(text)


def stamp(standing: Standing, result: Result | None, paper: Paper) -> str:
    """Empty for a report as the grading process wrote it; otherwise it changes with the report."""
    notes = adjustments(standing)
    if result and not notes:
        return ""
    facts = (notes, standing.notes, standing.status, standing.score, paper.title, paper.points)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def adjusted_report(standing: Standing, outcome: Outcome, result: Result) -> tuple[str, str]:
    from grader._report.html import to_html

    figures = msgspec.json.decode(outcome.figures or "{}", type=dict[str, Figures])
    exercises = tuple(_adjusted(exercise, standing, figures) for exercise in result.exercises)
    notes = (*adjustments(standing), *result.notes)
    result = replace(result, score=standing.score, exercises=exercises, notes=notes)
    return to_html(result), to_json(result)


def _adjusted(
    exercise: ExerciseResult, standing: Standing, figures: dict[str, Figures]
) -> ExerciseResult:
    """The instructor's points go to the checks that awaited review, as far as they reach."""
    override, score = standing.overrides.get(exercise.id), standing.points[exercise.id]
    spare = max(0.0, score - exercise.score)
    checks: list[CheckResult] = []
    for check in exercise.checks:
        if override and check.status == "review":
            given = min(spare, check.max_score)
            spare -= given
            status = "passed" if given >= check.max_score else "failed"
            check = replace(check, status=status, score=given, message=override.why, hint=None)
        checks.append(replace(check, figures=figures.get(check.id)))
    return replace(exercise, score=score, checks=tuple(checks))


def notice(standing: Standing, paper: Paper) -> tuple[str, str]:
    """The reports of a student for whom the grader has no result."""
    notes = [*standing.notes, *adjustments(standing)]
    html = render(
        "notice.html",
        standing=standing,
        paper=paper,
        notes=notes,
        status=_(STATUS_WORDS[standing.status]),
    )
    report = {
        "format": REPORT_FORMAT,
        "assignment": paper.name,
        "status": standing.status,
        "score": standing.score,
        "max_score": standing.max_score,
        "notes": notes,
        "exercises": [],
    }
    return "".join(html), json.dumps(report, ensure_ascii=False, indent=2) + "\n"

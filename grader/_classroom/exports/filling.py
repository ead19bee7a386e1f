"""`grade export`: puts each final score on its student's line, and leaves all else as it was."""

from pathlib import Path

from grader._classroom.exports import canvas, moodle
from grader._classroom.exports.sheet import Line, Sheet
from grader._classroom.gradebook import open_gradebook
from grader._classroom.outputs.wording import shown_points, some
from grader._classroom.standings import Register, Standing, find_in
from grader._classroom.tables import as_text, write_table
from grader._errors import UsageError
from grader._i18n import _

_PLATFORMS = {"canvas": canvas, "moodle": moodle}


def write_export(folder: Path, to: str, downloaded: Path | None, column: str | None) -> list[str]:
    """Returns what to tell the instructor."""
    platform = to.lower()
    if platform not in _PLATFORMS:
        raise UsageError(_("There is no export to {name}; choose canvas or moodle.", name=to))
    with open_gradebook(folder) as gradebook:
        register = Register(gradebook)
        standings = [standing for standing, _outcome, _result in register.settle()]
        if downloaded is None:
            sheet = _PLATFORMS[platform].blank_sheet(register, column)
            lines = {line.platform_id: line for line in sheet.lines}
        else:
            names = (register.paper.name, register.paper.title, folder.resolve().name)
            sheet = _PLATFORMS[platform].read_sheet(downloaded, column, names)
            lines = _find_lines(standings, sheet, platform, downloaded)
        messages = _fill(sheet, standings, lines)
        target = folder / f"{platform}-import.csv"
        write_table(target, [*sheet.head, *(_safe(line, sheet) for line in sheet.lines)])
    return [*messages, _("Upload {file} to {platform}.", file=target, platform=platform.title())]


def _find_lines(
    standings: list[Standing], sheet: Sheet, platform: str, path: Path
) -> dict[str, Line]:
    """A platform's own id is final: a namesake must not get the grade of someone who has left."""
    by_id: dict[str, Line] = {}
    for line in sheet.lines:
        if (first := by_id.setdefault(line.platform_id.lstrip("0"), line)).platform_id and (
            first is not line
        ):
            raise UsageError(
                _(
                    "{file} lists {student} twice; keep one row.",
                    file=path,
                    student=line.platform_id,
                )
            )
    lines, others = {}, []
    for standing in standings:
        receipt = standing.receipt
        if not (receipt and receipt.platform.lower() == platform and standing.student.isdigit()):
            others.append(standing)
        elif found := by_id.pop(standing.student.lstrip("0"), None):
            lines[standing.student] = found
    taken = set(map(id, lines.values()))
    free = [line for line in sheet.lines if id(line) not in taken]
    partners = find_in(others, [line.person for line in free]).partners
    lines |= {others[at].student: free[other] for at, other in partners.items()}
    if not lines:
        raise UsageError(
            _(
                "None of the graded students is in {file}; give the sheet of this course and "
                "this assignment.",
                file=path,
            )
        )
    return lines


def _fill(sheet: Sheet, standings: list[Standing], lines: dict[str, Line]) -> list[str]:
    unscored, waiting, absent, excused, filled = [], [], [], [], 0
    for standing in standings:
        line = lines.get(standing.student)
        if standing.score is None:
            unscored.append(standing.student)
        elif standing.status == "review":
            waiting.append(standing.student)
        elif line is None:
            absent.append(standing.student)
        elif line.cells[sheet.grade_column].upper() == "EX":
            excused.append(standing.student)
        else:
            scale = sheet.out_of / standing.max_score if sheet.out_of else 1
            line.cells[sheet.grade_column] = shown_points(standing.score * scale)
            filled += 1
    heading = sheet.head[0][sheet.grade_column]
    messages = [_("Grades filled in under “{column}”: {count}.", column=heading, count=filled)]
    if sheet.out_of and abs(sheet.out_of - standings[0].max_score) > 1e-6:
        messages.append(
            _(
                "The scores were scaled from {ours} points to the sheet's {theirs}.",
                ours=shown_points(standings[0].max_score),
                theirs=shown_points(sheet.out_of),
            )
        )
    left = {
        _("Not filled in, having no score"): unscored,
        _("Not filled in until `grade override` settles the review"): waiting,
        _("Not filled in, being excused"): excused,
        _("Not found in the sheet"): absent,
    }
    return messages + [
        _("{heading} ({count}): {names}", heading=heading, count=len(names), names=some(names))
        for heading, names in left.items()
        if names
    ]


def _safe(line: Line, sheet: Sheet) -> list[str]:
    """Students choose their names. Other cells are imported, so a leading minus must stay."""
    return [
        as_text(cell) if at == sheet.name_column or cell.startswith("=") else cell
        for at, cell in enumerate(line.cells)
    ]

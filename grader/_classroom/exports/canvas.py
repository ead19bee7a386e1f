"""Canvas's gradebook export, which is also what its import takes."""

import re
from collections.abc import Collection
from pathlib import Path

from grader._classroom.exports.sheet import Line, Sheet, named_column, no_column, respell
from grader._classroom.roster import person_in, whole_id
from grader._classroom.standings import Register
from grader._classroom.tables import Row, as_text, find_column, folded, parse_number, read_table
from grader._errors import UsageError
from grader._i18n import _

_PEOPLE = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_ORDER = ("Student", "LastName", "FirstName", *_PEOPLE[1:4], "Integration ID", "Root Account")
_POSSIBLE = "Points Possible"
_POSTING = re.compile(r"|Muted|Manual Posting.*", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"(?P<title>.*)[(（](?P<id>[0-9]+)[)）]")


def read_sheet(path: Path, column: str | None, names: Collection[str]) -> Sheet:
    rows = read_table(path)
    header = next(filter(_is_header, rows), None)
    if header is None:
        raise UsageError(
            _(
                "{file} lacks the columns Student, ID and Section; give the CSV that Export on "
                "Canvas's Grades page writes.",
                file=path,
            )
        )
    respell(header, (*_ORDER, "Section"))
    rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    _put_in_order(header, rows)
    grade = _grade_column(header, column, names, path)
    header.cells[grade] = _ASSIGNMENT.sub(r"\g<title>(\g<id>)", header.cells[grade])
    head, out_of = [header.cells], None
    lines: list[Line] = []
    id_column = header.cells.index("ID")
    for row in rows:
        person = person_in(row, header, path)
        if any(person.ids):
            row.cells[id_column] = whole_id(row.cells[id_column])
            lines.append(Line(row.cells[id_column], person, row.cells))
        elif folded(row.cells[0]) == folded(_POSSIBLE) or (
            not lines and parse_number(row.cells[grade])  # the same row under another label
        ):
            out_of = _points_possible(row, grade, path)
            head.append([_POSSIBLE, *row.cells[1:]])
        elif all(map(_POSTING.fullmatch, row.cells)):
            head.append(row.cells)
    return Sheet(head, lines, 0, grade, out_of)


def _is_header(row: Row) -> bool:
    wanted = (["student", "lastname"], ["id"], ["section"])
    return all(find_column(row, names) is not None for names in wanted)


def _put_in_order(header: Row, rows: list[Row]) -> None:
    """Canvas finds the students' columns by position, and takes a blank one for an assignment."""
    first = [header.cells.index(name) for name in (*_ORDER, "Section") if name in header.cells]
    order = first + [at for at, name in enumerate(header.cells) if name and at not in first]
    for row in (header, *rows):
        row.cells[:] = [row.cells[at] for at in order]


def _grade_column(header: Row, column: str | None, names: Collection[str], path: Path) -> int:
    matches = {at: _ASSIGNMENT.fullmatch(cell) for at, cell in enumerate(header.cells)}
    titles = {at: folded(found["title"]) for at, found in matches.items() if found}
    if not titles:
        raise UsageError(
            _(
                "{file} has no column for an assignment; publish the assignment in Canvas and "
                "export the grades again.",
                file=path,
            )
        )
    if column:
        return named_column(header, column, list(titles), path)
    fitting = [at for at, title in titles.items() if title in map(folded, names)] or list(titles)
    if len(fitting) > 1:
        raise no_column(header, list(titles), path)
    return fitting[0]


def _points_possible(row: Row, column: int, path: Path) -> float | None:
    text = row.cells[column]
    if text and parse_number(text) is None:
        raise UsageError(
            _(
                "{file}, line {line}: “{text}” is not a number of points; download the sheet "
                "again.",
                file=path,
                line=row.line,
                text=text,
            )
        )
    return parse_number(text)


def blank_sheet(register: Register, column: str | None) -> Sheet:
    """Canvas looks for an assignment with this title, and offers to make one if it finds none."""
    lines = []
    for standing in register.standings:
        if standing.score is not None:
            platform = standing.receipt.platform if standing.receipt else ""
            if platform == "Moodle":  # its participant numbers could be other people's ids
                raise UsageError(
                    _(
                        "Canvas does not know Moodle's participant numbers; give Canvas's "
                        "gradebook export with --sheet."
                    )
                )
            is_canvas = platform == "Canvas"
            student = as_text(standing.student)
            ids = [student, "", ""] if is_canvas and student.isdigit() else ["", student, student]
            lines.append(Line(standing.student, standing.person, [standing.name, *ids, "", ""]))
    return Sheet(
        [[*_PEOPLE, as_text(column or register.paper.title)]], lines, 0, len(_PEOPLE), None
    )

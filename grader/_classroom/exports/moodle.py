"""Moodle's grading worksheet. Its headings are localised, so columns are also found by content."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from grader._classroom.exports.sheet import Line, Sheet, named_column, respell
from grader._classroom.matching import Person
from grader._classroom.outputs.wording import shown_points
from grader._classroom.standings import Register
from grader._classroom.tables import Row, find_column, parse_number, read_table
from grader._errors import UsageError
from grader._i18n import _

_HEADINGS = ("Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)")
_PARTICIPANT = re.compile(r"(?P<prefix>[^0-9]+?)(?P<id>[0-9]+)")
_FEWEST_CELLS = 3  # a title above the header has fewer


def read_sheet(path: Path, column: str | None, names: Collection[str]) -> Sheet:
    rows = [row for row in read_table(path) if sum(map(bool, row.cells)) >= _FEWEST_CELLS]
    identifier = next((c for row in rows if (c := find_column(row, ["identifier"]))), 0)
    participants = _participants(rows, identifier)
    above = [row for row in rows if participants and row.line < participants[0][1].line]
    if not above or any(map(parse_number, above[-1].cells)):
        raise _not_a_worksheet(path)
    header = above[-1]
    respell(header, (*_HEADINGS[:3], _HEADINGS[4]))
    maximum = find_column(header, ["maximumgrade"])
    if maximum is None:
        maximum = _constant_column([row for _id, row in participants])
    if maximum is None:
        raise _not_a_worksheet(path)
    maxima = {parse_number(row.cells[maximum]) for _id, row in participants} - {None, 0}
    if len(maxima) != 1:
        raise _not_a_worksheet(path)
    grade = find_column(header, ["grade"])
    if column:
        grade = named_column(header, column, list(range(len(header.cells))), path)
    elif grade is None:
        grade = maximum - 1
    name = find_column(header, ["fullname"])
    name = identifier + 1 if name is None else name
    # Between the name and the grade lie the email address, the id number and the like.
    lines = [
        Line(student, Person(tuple(row.cells[name + 1 : grade]), row.cells[name]), row.cells)
        for student, row in participants
    ]
    return Sheet([header.cells], lines, name, grade, maxima.pop())


def _participants(rows: list[Row], column: int) -> list[tuple[str, Row]]:
    matches = [(found, row) for row in rows if (found := _PARTICIPANT.fullmatch(row.cells[column]))]
    prefixes = Counter(found["prefix"].casefold() for found, _row in reversed(matches))
    usual = max(prefixes, key=prefixes.__getitem__, default=None)
    return [(found["id"], row) for found, row in matches if found["prefix"].casefold() == usual]


def _constant_column(rows: list[Row]) -> int | None:
    """The maximum grade follows the grade, and is the last number that is the same for all."""
    for column in reversed(range(2, len(rows[0].cells))):
        values = {parse_number(row.cells[column]) for row in rows}
        if len(values) == 1 and values.pop():
            return column
    return None


def _not_a_worksheet(path: Path) -> UsageError:
    return UsageError(
        _(
            "{file} lacks the header, the participants or the maximum grade of a Moodle "
            "worksheet; choose “Download grading worksheet” in an assignment graded in points.",
            file=path,
        )
    )


def blank_sheet(register: Register, column: str | None) -> Sheet:
    """It suits a Moodle in English, and an assignment with the same full marks as ours."""
    lines = []
    for standing in register.standings:
        receipt = standing.receipt
        if receipt and receipt.platform == "Moodle" and standing.student.isdigit():
            most = shown_points(standing.max_score)
            cells = [f"Participant {standing.student}", standing.name, "", most, "-"]
            lines.append(Line(standing.student, standing.person, cells))
    if not lines:
        raise UsageError(
            _(
                "These submissions did not come from Moodle, so their participant numbers are "
                "unknown; give Moodle's grading worksheet with --sheet."
            )
        )
    header = [column or heading if heading == "Grade" else heading for heading in _HEADINGS]
    return Sheet([header], lines, 1, 2, None)

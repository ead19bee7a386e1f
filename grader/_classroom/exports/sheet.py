"""A platform's sheet, reduced to what filling it in needs."""

from dataclasses import dataclass
from pathlib import Path

from grader._classroom.matching import Person
from grader._classroom.tables import Row, folded
from grader._errors import UsageError
from grader._i18n import _


@dataclass(frozen=True)
class Line:
    """One student's row."""

    platform_id: str
    person: Person  # how to find a student whose files did not come from this platform
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    head: list[list[str]]  # the header, and any rows that describe the columns
    lines: list[Line]
    name_column: int
    grade_column: int
    out_of: float | None


def named_column(header: Row, requested: str, choices: list[int], path: Path) -> int:
    """The column with this heading, or else the only one whose heading contains it."""
    wanted = folded(requested)
    headings = {at: header.cells[at] for at in choices}
    titles = {at: {folded(text), folded(text.rpartition("(")[0])} for at, text in headings.items()}
    found = [at for at in choices if wanted in titles[at]]
    found = found or [at for at in choices if wanted in folded(headings[at])]
    if len(found) != 1:
        raise no_column(header, choices, path)
    return found[0]


def no_column(header: Row, choices: list[int], path: Path) -> UsageError:
    return UsageError(
        _(
            "It is not clear which column of {file} to fill in; give --column one of: {choices}.",
            file=path,
            choices="; ".join(header.cells[at] for at in choices),
        )
    )


def respell(header: Row, headings: tuple[str, ...]) -> None:
    """The platforms insist on their own letter case."""
    spellings = {folded(heading): heading for heading in headings}
    header.cells[:] = [spellings.get(folded(cell), cell) for cell in header.cells]

"""A submission, reduced to its code and its written answers."""

from dataclasses import dataclass, field
from pathlib import Path

from grader._i18n import _


@dataclass(frozen=True)
class SyntaxProblem:
    line: int
    error: str  # "SyntaxError: expected ':'"


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement, or one stretch of text that does not parse."""

    cell: int | None  # None in a module
    line: int  # where it starts in the cell, from 1, decorators included
    start: int  # `Cell.code[start:end]` is its text
    end: int
    binds: frozenset[str]  # global names that it assigns, imports or defines
    defines: frozenset[str]  # those among them that `def` or `class` binds, even if broken
    uses: frozenset[str]  # global names that it reads, inside function bodies too
    problem: SyntaxProblem | None = None
    is_declaration: bool = False  # an import, or a definition that computes nothing


@dataclass(frozen=True)
class Cell:
    number: int | None  # from 1, counting Markdown cells too; None for a module
    source: str  # as the student wrote it
    code: str  # plain Python with the same line numbers: magics are translated or dropped
    statements: tuple[Statement, ...]


@dataclass(frozen=True)
class Submission:
    path: Path
    cells: tuple[Cell, ...]  # the code cells; a module is one cell
    answers: dict[str, str]  # the Markdown under each `<!-- answer: ID -->`
    mark: str | None  # the assignment that the starter named
    notes: tuple[str, ...]  # what reading skipped or changed, such as a shell line
    prose: dict[int, str] = field(default_factory=dict)  # the other cells, by number

    @property
    def is_module(self) -> bool:
        return any(cell.number is None for cell in self.cells)

    @property
    def statements(self) -> list[Statement]:
        return [statement for cell in self.cells for statement in cell.statements]


def place(cell: int | None, line: int) -> str:
    if cell is None:
        return _("Line {line}", line=line)
    return _("Cell {cell}, line {line}", cell=cell, line=line)

"""Lays out plain text on a console of any width and encoding."""

from collections.abc import Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader._report import wording
from grader._result import Status

WIDEST = 100
_STYLES: dict[Status, str] = {"passed": "green", "missing": "dim", "review": "yellow"}
_ASCII_MARKS = str.maketrans("✓✗○•", "+x-*")


def table_of(rows: Sequence[Sequence[RenderableType]]) -> Table:
    """Rows of a mark or label, text that may wrap, and perhaps a score."""
    table = Table.grid(padding=(0, 1))
    for index in range(len(rows[0])):
        table.add_column(justify="right" if index == 2 else "left", no_wrap=index != 1)
    for row in rows:
        table.add_row(*row)
    return table


class Screen:
    """All text reaches the console through `text`, so none acts as markup or as an escape."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.width = min(console.width, WIDEST)

    def text(self, content: str, style: str = "") -> Text:
        encoding = self.console.encoding
        encodable = wording.printable(content).encode(encoding, "backslashreplace").decode(encoding)
        return Text(encodable.expandtabs(4), style, overflow="fold")

    def symbol(self, symbol: str, style: str = "") -> Text:
        return Text(
            symbol.translate(_ASCII_MARKS) if self.console.options.ascii_only else symbol, style
        )

    def mark(self, status: Status) -> Text:
        return self.symbol(wording.MARKS[status], _STYLES.get(status, "red"))

    def blank(self) -> None:
        self.console.line()

    def line(self, content: str, style: str = "", indent: int = 0) -> None:
        self.show(self.text(content, style), indent)

    def show(self, renderable: RenderableType, indent: int) -> None:
        padded = Padding(renderable, (0, 0, 0, indent), expand=False)
        options = self.console.options.update_width(self.width)
        for segments in self.console.render_lines(padded, options, pad=False):
            line = Text.assemble(*((part.text, part.style or "") for part in segments))
            line.rstrip()
            self.console.print(line, soft_wrap=True)

    def grid(self, rows: Sequence[Sequence[RenderableType]], indent: int) -> None:
        self.show(table_of(rows), indent)

    def heading(self, title: str) -> None:
        self.blank()
        self.line(title, "bold underline")

    def section(self, title: str, items: list[str]) -> None:
        if items:
            self.heading(title)
            self.grid([[self.symbol("•", "dim"), self.text(item)] for item in items], indent=2)

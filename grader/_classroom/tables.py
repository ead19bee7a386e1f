"""CSV files as Excel and people save them, and as Excel can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from grader._classroom.files import replacing
from grader._errors import UsageError
from grader._i18n import _
from grader._limits import MEGABYTE

_LARGEST = 20 * MEGABYTE
_EXCEL_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_HAN_PAIR = re.compile(r"[\u3400-\u9fff]\s*[\u3400-\u9fff]")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([0-9]+)""")  # how people protect leading zeros
_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]*|,[0-9]{1,2})?|\.[0-9]+)(?:[Ee][+-]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]  # all the rows of a table are equally long


def read_table(path: Path) -> list[Row]:
    """The rows that hold anything, title rows included."""
    text = _read_text(path)
    try:
        readings = [_rows(text, delimiter) for delimiter in ",;\t|"]
    except csv.Error as error:
        raise UsageError(
            _("{file} is not a CSV file ({reason}); save it as CSV.", file=path, reason=error)
        ) from None
    rows = max(readings, key=_how_well_split)
    width = max((len(row.cells) for row in rows), default=0)
    if width * len(rows) > _LARGEST:
        raise UsageError(_("{file} is too large for a class list; check its name.", file=path))
    return [Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in rows]


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise UsageError(
            _(
                "{file} cannot be opened ({reason}); check its name and permissions.",
                file=path,
                reason=error.strerror,
            )
        ) from None
    if len(data) > _LARGEST:
        raise UsageError(_("{file} is too large for a class list; check its name.", file=path))
    if data.startswith(_WORKBOOKS):
        raise UsageError(_("{file} is a workbook or a zip; save the sheet as CSV.", file=path))
    # Names are in no language to judge by, so take each encoding that fits. François also fits
    # GBK, but a Chinese name has two characters or more.
    fits = from_bytes(data, cp_isolation=_EXCEL_ENCODINGS, threshold=1, steps=1, chunk_size=1)
    best = min(
        fits, key=lambda f: f.encoding == "gb18030" and not _HAN_PAIR.search(str(f)), default=None
    )
    if best is None:
        raise UsageError(_("{file} is not text; save the sheet as “CSV UTF-8”.", file=path))
    return str(best)


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = (Row(reader.line_num, list(map(_cell, cells))) for cells in reader)
    return [row for row in rows if any(row.cells)]


def _cell(text: str) -> str:
    text = (
        unicodedata.normalize("NFC", text).replace("\xa0", " ").strip().strip("\ufeff\u200b\x1a\0")
    )
    found = _KEPT_AS_TEXT.fullmatch(text)
    return (found[1] or found[2] or "") if found else text


def _how_well_split(rows: Sequence[Row]) -> tuple[int, int, int]:
    """The right separator splits the header too, and leaves no line of bare separators."""
    bare = sum(not "".join(row.cells).strip(',;\t|" ') for row in rows)
    return -bare, sum(len(row.cells) > 1 for row in rows), sum(len(row.cells) for row in rows)


def folded(text: str) -> str:
    """A heading or a name without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def find_column(header: Row, names: Iterable[str]) -> int | None:
    """The column with the earliest of these folded names."""
    headings = list(map(folded, header.cells))
    return next((headings.index(name) for name in names if name in headings), None)


def parse_number(text: str) -> float | None:
    """Zero or more, with a decimal point or comma; but not 1,000, which has two readings."""
    text = unicodedata.normalize("NFKC", text).strip()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will run as a formula."""
    is_formula = unicodedata.normalize("NFKC", cell).lstrip().startswith(("=", "+", "-", "@"))
    # An Excel that splits at semicolons would begin a new cell there, whatever the quotes say.
    return "'" * is_formula + re.sub(r"([;\t\r\n])(?=[\s\"]*[=+@-])", r"\1'", cell)


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with replacing(path) as file:
        file.write("\ufeff")  # without it, Excel does not take the file for UTF-8
        csv.writer(file).writerows(rows)

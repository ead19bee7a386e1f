"""The cells of a notebook's JSON, in format 3 or 4. Outputs, ids and tags are never looked at."""

import json
import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from grader._errors import Unreadable
from grader._i18n import _

_NOT_A_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
_UNPRINTABLE = re.compile("[\ud800-\udfff]")
_PROSE_MAGIC = re.compile(r"\s*%%(?:markdown|latex)\b")
_OTHER_KERNEL = re.compile(r"ir|julia.*|octave|matlab|bash|xcpp.*|scala|java", re.IGNORECASE)


@dataclass(frozen=True)
class RawCell:
    is_code: bool
    source: str


def read_notebook(text: str, file: str, nesting: int) -> tuple[list[RawCell], str | None]:
    """The cells, and the assignment that the metadata names."""
    document = _json(text, file, nesting)
    cells = _get(document, "cells")
    if cells is None and isinstance(sheets := _get(document, "worksheets"), list):
        pages = [_get(sheet, "cells") for sheet in sheets]
        cells = [cell for page in pages if isinstance(page, list) for cell in page]
    if not isinstance(cells, list):
        raise Unreadable(
            _(
                "{file} is JSON but has no notebook cells; hand in the .ipynb file that Jupyter "
                "saved.",
                file=file,
            )
        )
    raw_cells = [_cell(cell) for cell in cells]
    language = _other_language(_get(document, "metadata"))
    # Metadata can be stale, so Python's own words in the code outweigh it.
    if language and not any(cell.is_code and _defines(cell.source) for cell in raw_cells):
        raise Unreadable(
            _(
                "{file} is a notebook in {language}, and only Python is graded; write the answers "
                "in a Python notebook.",
                file=file,
                language=language[:30],
            )
        )
    mark = _get(document, "metadata", "propgrade", "assignment")
    return raw_cells, _text(mark) or None


def _json(text: str, file: str, nesting: int) -> Any:
    brackets = _NOT_A_BRACKET.sub("", text)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    try:
        if any(depth > nesting for depth in depths):
            raise RecursionError
        return json.loads(text, strict=False, parse_int=float)
    except RecursionError:
        raise Unreadable(
            _(
                "{file} is nested more than {limit} levels deep (the limit `nesting`); clear its "
                "outputs and save it again.",
                file=file,
                limit=nesting,
            )
        ) from None
    except json.JSONDecodeError as error:
        if len(brackets) > 2 * sum(map(brackets.count, "]}")) and not text.rstrip().endswith("\n}"):
            message = _(
                "{file} is cut short, as after an unfinished download or upload; save the "
                "notebook again and hand in the whole file.",
                file=file,
            )
        else:
            message = _(
                "{file} is damaged at line {line} and is not valid notebook JSON; save it again "
                "from Jupyter.",
                file=file,
                line=error.lineno,
            )
        raise Unreadable(message) from None


def _get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    text = "".join(part for part in parts if isinstance(part, str))
    return _UNPRINTABLE.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")


def _cell(cell: Any) -> RawCell:
    kind = _get(cell, "cell_type")
    source = _text(_get(cell, "source") or _get(cell, "input")).removeprefix("\ufeff")
    if kind == "heading":
        return RawCell(False, f"# {source}")
    if kind == "code" and (magic := _PROSE_MAGIC.match(source)):
        return RawCell(False, source[magic.end() :])
    return RawCell(kind == "code", source)


def _other_language(metadata: Any) -> str | None:
    language = _text(
        _get(metadata, "kernelspec", "language") or _get(metadata, "language_info", "name")
    )
    if language:
        return None if "python" in language.lower() else " ".join(language.split())
    kernel = _text(_get(metadata, "kernelspec", "name"))
    return {"ir": "R"}.get(kernel, kernel) if _OTHER_KERNEL.fullmatch(kernel) else None


def _defines(source: str) -> bool:
    return bool(re.search(r"^(?:def \w+\(|import numpy\b)", source, re.MULTILINE))

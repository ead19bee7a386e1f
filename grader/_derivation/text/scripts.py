"""Reads what is written small: indices, the marks for a transpose, and the limits of a sum.

Each function takes a place in the text, and returns the place after what it read.
"""

import re
from collections.abc import Collection

from grader._derivation.text.notation import GREEK

Scripts = tuple[int, list[tuple[str, str]]]

_LONGEST_ARGUMENT = 400
_SINGLE = re.compile(r"\s*(\\[a-zA-Z]+|.?)", re.DOTALL)
_COMMAND = re.compile(r"\\([a-zA-Z]+)")
_TRANSPOSE = r"(?:\\(?:math[a-z]+|text|rm)[ ]?)?(?:\{T\}|T|⊤|\\top|\\intercal)"
_RAISED = re.compile(
    rf"""\.(?P<numpy>T)\b
       | \^\s*(?P<brace>[{{(]\s*)?
         (?P<index>\(\s*[a-z]\s*\)|[a-z])?\s*?(?P<transpose>{_TRANSPOSE})?(?P<prime>\\prime|')?
         (?(brace)\s*[}})])""",
    re.VERBOSE,
)
_RANGE = r"(?P<first>[01])\s*(?:\.{2,3}|to|→|:|,\s*(?:\.{3},)?)\s*(?P<last>[a-zA-Z](?:-1)?)"
_LIMITS = [
    re.compile(pattern)
    for pattern in (
        rf"\s*_?[{{(\[]\s*(?P<index>[a-z])\s*(?:=|from)\s*{_RANGE}\s*[}})\]]",
        r"\s*_[{(]?\s*(?P<index>[a-z])\s*=\s*(?P<first>[01])\s*[})]?"
        r"\s*\^\s*(?:[{(]\s*(?P<last>[a-zA-Z](?:\s*-\s*1)?)\s*[})]|(?P<letter>[a-zA-Z]))",
        r"\s*\^\{?(?P<last>[a-zA-Z])\}?_\{(?P<index>[a-z])\s*=\s*(?P<first>[01])\}",
        r"\s*_(?:\{\s*(?=[a-z]\s*(?:=\s*1\s*)?\})|(?!\{))(?P<index>[a-z])(?:\s*(?:=\s*1\s*)?\})?"
        r"(?:\^(?:\{(?P<last>[a-zA-Z])\}|(?P<letter>[a-zA-Z])))?",
        rf" over (?:all )?(?P<index>[a-z])\b(?: ?= ?{_RANGE})?(?: of\b)?",
        r"(?P<index>[ijk])\b",
        r"(?![_^])",
    )
]


def argument_at(text: str, at: int) -> tuple[int, int]:
    """Where a command's argument starts and ends: a group in braces, or else one symbol."""
    single = _SINGLE.match(text, at)
    assert single
    start, depth = single.start(1), 0
    if single[1] == "{":
        for place in range(start, min(len(text), start + _LONGEST_ARGUMENT)):
            depth += {"{": 1, "}": -1}.get(text[place], 0)
            if depth == 0:
                return start, place + 1
    return start, single.end()


def subscript_at(text: str, at: int, indices: Collection[str]) -> Scripts:
    start, end = argument_at(text, at + 1)
    letters = "".join(sorted(indices))
    typed = re.compile(
        rf"\([\w, ]{{1,9}}\)|[{letters}]+|\d+|[a-zA-Z]{{2,}}+(?![_^])|\\\w+\{{\w+\}}"
    )
    if found := typed.match(text, start):
        end = found.end()
    content = _COMMAND.sub(lambda command: GREEK.get(command[1], ""), text[start:end])
    content = "".join(character for character in content if character not in "{}(), :;·")
    if not content.replace("_", "").isalnum():
        return end, [("UNKNOWN", "_")]
    if content == "prime":
        return end, [("PRIME", "'")]
    return end, [("INDEX", GREEK.get(content, content))]


def superscript_at(text: str, at: int, indices: Collection[str]) -> Scripts:
    """Nothing is read if the superscript is an exponent."""
    found = _RAISED.match(text, at)
    if not found:
        return at, []
    index = (found["index"] or "").strip("() ")
    if index and index not in indices and found["index"] != "(n)":
        return at, []
    marks = {
        "INDEX": index,
        "TRANSPOSE": found["numpy"] or found["transpose"],
        "PRIME": found["prime"],
    }
    scripts = [(kind, mark) for kind, mark in marks.items() if mark]
    return (found.end() if scripts else at), scripts


def summation_at(text: str, at: int) -> tuple[int, str | None]:
    """The index and the upper limit, as in "i:m", or None if the sum is not over a whole range."""
    at += len(r"\limits") if text.startswith(r"\limits", at) else 0
    for pattern in _LIMITS:
        if found := pattern.match(text, at):
            parts = {name: part or "" for name, part in found.groupdict().items()}
            last = parts.get("last") or parts.get("letter", "")
            if len(last) > 1 and parts.get("first") != "0":
                break
            return found.end(), f"{parts.get('index', '')}:{last[:1]}"
    return at, None

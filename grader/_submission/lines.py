"""Python's logical lines, found in text that need not be valid Python."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""
      (?P<comment>\#[^\n]*)
    | (?P<long>\"\"\"|''')
    | "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'?
    | \\\n(?!def\ |class\ |@\w)
    | (?P<open>[(\[{]) | (?P<close>[)\]}]) | (?P<semicolon>;) | (?P<newline>\n)
    """,
    re.VERBOSE | re.DOTALL,
)
_STRING_END = {
    quotes: re.compile(rf"(?:\\.|(?!{quotes})[^\\])*+{quotes}", re.DOTALL)
    for quotes in ('"""', "'''")
}
_MAGIC = re.compile(r"[ \t]*+(?:[\w.,\t ]++=[ \t]*+)?(?:!(?!=)|%+[A-Za-z])(?:\\\n|[^\n])*+")
_NEVER_IN_BRACKETS = re.compile(
    r"[ \t]*+(?:(?:async )?def|class|import|from [\w.]+ import|return|while|try|with|elif)\b"
)
_BEFORE_A_STRING = re.compile(r"(?::[ \t]*\n\s*|[\w ]= ?|[\w ]\()[rRfF]?\Z")
_DEFINITION = re.compile(r"\n(?=def |class |import |from [\w.]+ import |@\w)")
_MARGIN = re.compile(r"\n(?=[^\s#])")


@dataclass(frozen=True)
class Line:
    start: int
    text: str  # with its indentation, without the last newline
    semicolons: tuple[int, ...]  # the offsets of those that separate statements

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def margin(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip())]

    @property
    def indent(self) -> int:
        return len(self.margin.rpartition("\f")[2].expandtabs())


def logical_lines(code: str) -> list[Line]:
    """The lines that hold code. A bracket that never closes does not continue its line."""
    lines, start, semicolons = [], 0, list[int]()
    for position in [*_separators(code), len(code)]:
        if code.startswith(";", position):
            semicolons.append(position)
            continue
        text = code[start:position]
        if text.strip() and not text.lstrip().startswith("#"):
            lines.append(Line(start, text, tuple(semicolons)))
        start, semicolons = position + 1, []
    return lines


def _separators(code: str) -> list[int]:
    """The newlines and semicolons that are outside strings, comments and pairs of brackets."""
    found: list[int] = []
    brackets: list[int] = []  # for each open one, how many separators came before it
    for kind, position in _tokens(code, brackets):
        if kind == "open":
            brackets.append(len(found))
        elif kind == "close" and brackets:
            del found[brackets.pop() :]
        elif kind in ("semicolon", "newline"):
            found.append(position)
            if kind == "newline" and _NEVER_IN_BRACKETS.match(code, position + 1):
                brackets.clear()
    return found


def _tokens(code: str, brackets: list[int]) -> Iterator[tuple[str | None, int]]:
    position, line_start = 0, 0
    unpaired = {quotes for quotes in _STRING_END if code.count(quotes) % 2}
    while True:
        if position == line_start and not brackets and (magic := _MAGIC.match(code, position)):
            position = magic.end()  # a shell line's quotes and brackets are not Python's
        if not (token := _TOKEN.search(code, position)):
            return
        position = token.end()
        if token.lastgroup == "newline":
            line_start = position
        elif token.lastgroup == "long":
            closed = _STRING_END[token[0]].match(code, position)
            if closed and not (token[0] in unpaired and _ends_at_an_opening(closed[0])):
                position = closed.end()
            else:
                unpaired.discard(token[0])
                resumed = (_MARGIN if code[line_start].isspace() else _DEFINITION).search(
                    code, position
                )
                position = resumed.start() if resumed else len(code)
        yield token.lastgroup, token.start()


def _ends_at_an_opening(string: str) -> bool:
    """Whether the quotes that seem to close this string really open the next one."""
    return "\n" in string and bool(_BEFORE_A_STRING.search(string[-200:-3]))

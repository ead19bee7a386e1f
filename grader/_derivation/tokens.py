"""Splits Markdown, LaTeX and typed text into tokens, and tells words from symbols."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader._derivation import notation
from grader._derivation.scripts import argument_at, subscript_at, summation_at, superscript_at


class Token(NamedTuple):
    kind: str
    text: str
    start: int  # in the student's own text
    end: int
    spaced: bool  # white space comes before it
    in_latex: bool


_PIECE = re.compile(
    r"""
      (?P<space>[^\S\n]+|&nbsp;|&emsp;|\\[ ]|[\u200b-\u200d\u20d7\ufe0f\ufeff]|\\(?:left|right)\.
               |\b(?:np|numpy|math)\.(?=[a-z]))
    | (?P<line>\\?\n|\\\\\[[\d.]+[a-z]{2}\])
    | (?P<fence>```[a-z]*|`|</?(?:p|div|center|b|i|span|strong|em)(?:[ ][^<>\n]{0,80})?>)
    | (?P<latex>\$\$?|\\[][()])
    | (?P<matrix>\\(?:begin|end)\{[bp]matrix\})
    | (?P<environment>\\(?:begin|end)\{[a-zA-Z*]+\}(?:\{[lcr\d ]+\})?)
    | (?P<hat>\\(?:wide)?hat\s*(?:\{\s*(?:\\[a-z]+\s*)?\{?[a-zA-Z]\}?\s*\}(?<!\}\})
               |\{\\[a-z]+\{[a-zA-Z]\}\}|[a-zA-Z])|\b[a-zA-Z](?:[-_]hat|\u0302)|\b[yY]hat)
    | (?P<prose>(?:[Ss]tep|STEP|[Ee]q\.?|[Ee]quation|[Cc]ase|[Pp]art|步骤)[ ]?\(?\d+\)?(?:[ ]-[ ])?
               |(?:[a-zA-Z]\.){2,}[a-zA-Z]?|[a-zA-Z]{2,}['’](?:s|t|ll|re|ve)\b|\b[ijkn]-th\b
               |[a-zA-Z]{3,}(?:-[a-zA-Z]{4,})+)
    | (?P<number>\d+(?:\.\d+)?)
    | (?P<word>[a-zA-Z]+)
    | (?P<chinese>[左右][边式端侧]|(?:(?![左右][边式端侧])[\u3400-\u9fff])+)
    | (?P<mark>\\[a-zA-Z]+|\\.|<br/?>|\.{2,3}|···|\*\*|[<=]=>|<--?|--?>|-{2,3}(?=\s)|[<>!:=]=|=[>:]
              |&&|\|\||//|.)
    """,
    re.VERBOSE | re.ASCII,
)
_LIST_MARK = re.compile(
    r"[ \t>]*(?:#+ |\d{1,2}[.)](?!\d)|\(?[a-c]\) |\(\d{1,2}\)|[-*+•] (?=[^\n]*(?:=|[a-z]{4})))?"
)


def tokenise(text: str, names: Collection[str], indices: Collection[str]) -> list[Token]:
    return _Scanner(text, names, indices).scan()


class _Scanner:
    def __init__(self, text: str, names: Collection[str], indices: Collection[str]) -> None:
        self.text, self.places = notation.normalised(text)
        self.names, self.indices = names, {*indices, *"ijk"}
        self.tokens: list[Token] = []
        self.start = self.at = self.environments = 0
        self.spaced = self.between_dollars = False
        self.skips: dict[int, int] = {}  # closing braces and labels that mean nothing

    def scan(self) -> list[Token]:
        self._skip_list_mark()
        while found := _PIECE.match(self.text, self.at):
            self.start, self.at = self.at, found.end()
            if self.start in self.skips:
                self.at = self.skips[self.start]
            else:
                self._piece(found.lastgroup, found[0])
        return self.tokens

    def _emit(self, kind: str, text: str) -> None:
        start, end = self.places[self.start], self.places[self.at - 1] + 1
        in_latex = self.between_dollars or self.environments > 0
        self.tokens.append(Token(kind, text, start, end, self.spaced, in_latex))
        self.spaced = False

    def _piece(self, group: str | None, text: str) -> None:
        match group:
            case "space":
                if len(text.expandtabs()) > 2 and text.isspace() and not self.between_dollars:
                    self._emit("GAP", text)
                self.spaced = self.spaced or not text[0].isalpha()
            case "line":
                self._emit("LINE", text)
                self.spaced = True
                self._skip_list_mark()
            case "latex" | "environment" | "fence":
                if group == "latex":
                    self.between_dollars = not self.between_dollars
                elif group == "environment":
                    self.environments += 1 if text.startswith(r"\begin") else -1
                self._emit("EDGE", text)
            case "matrix":
                self._emit("OPEN" if text.startswith(r"\begin") else "CLOSE", "matrix")
            case "hat":
                letter = text.rstrip("} ")[-1] if text[0] == "\\" else text[0]
                self._emit("NAME", unicodedata.normalize("NFC", letter.lower() + "\u0302"))
            case "number":
                self._number(text)
            case "word":
                self._word(text)
            case "chinese" | "prose":
                self._emit("NAME" if text in self.names else "PROSE", text)
            case _:
                self._mark(text)

    def _skip_list_mark(self) -> None:
        if not (self.between_dollars or self.environments):
            found = _LIST_MARK.match(self.text, self.at)
            self.at = found.end() if found else self.at

    def _number(self, digits: str) -> None:
        if self.tokens and self.tokens[-1].kind == "FRAC":  # \frac12
            self.at, digits = self.start + 1, digits[0]
        self._emit("NUMBER", digits)

    def _mark(self, mark: str) -> None:
        kind = notation.KINDS.get(mark)
        if mark in ("_", "^", ".") and self._script(mark):
            return
        if kind == "SUM":
            self.at, index = summation_at(self.text, self.at)
            self._emit("UNKNOWN" if index is None else "SUM", index or "")
        elif kind == "ASIDE":
            self.at = argument_at(self.text, self.at)[1]
            self._unwrap()
        elif kind == "FONT":
            self._unwrap()
        elif kind == "BRACE":
            label = argument_at(self.text, self.at)[1]
            if self.text[label : label + 1] in ("_", "^"):
                self.skips[label] = argument_at(self.text, label + 1)[1]
        elif kind is None:
            self._emit(*self._symbol(mark.removeprefix("\\")))
        elif kind != "NOTHING":
            self._emit(kind, mark)

    def _unwrap(self) -> None:
        start, end = argument_at(self.text, self.at)
        if self.text[start : start + 1] == "{" and self.text[end - 1] == "}":
            self.at, self.skips[end - 1] = start + 1, end

    def _script(self, mark: str) -> bool:
        read = subscript_at if mark == "_" else superscript_at
        self.at, scripts = read(self.text, self.start, self.indices)
        for kind, text in scripts:
            self._emit(kind, text)
        self.at = max(self.at, self.start + 1)
        return bool(scripts)

    def _symbol(self, text: str) -> tuple[str, str]:
        text = "sqrt" if text == "√" else notation.GREEK.get(text, text)
        if text in self.names:
            return "NAME", text
        if text in notation.FUNCTIONS or text in notation.ARRAY_FUNCTIONS:
            return "FUNCTION", text
        if text == "d":
            return "D", text
        if len(text) == 1 and unicodedata.category(text) == "So":
            return "BREAK", text
        return "NAME" if len(text) == 1 and text.isalpha() else "UNKNOWN", text

    def _word(self, word: str) -> None:
        """Only a word that is wholly made of symbols, or touches an operator, is mathematics."""
        before, after = self.text[: self.start][-1:], self.text[self.at : self.at + 40]
        touches = before in tuple("^/∂+-*") or after[:1] in tuple("_^/'+")
        amid_prose = not touches and re.match(r" +(?!log|ln|exp)[a-zA-Z]{3}", after)
        is_call = after.startswith(("(", "["))
        if notation.KINDS.get(word) == "SUM" and (is_call or not amid_prose):
            self._mark(word)
        elif (amid_prose and len(word) > 1) or (amid_prose and word in "aAI"):
            self._emit("PROSE", word)
        elif self._symbol(word)[0] != "UNKNOWN":
            self._emit(*self._symbol(word))
        elif word.lower() in notation.SHORT_WORDS and not touches:
            self._emit("PROSE", word)
        else:
            parts = list(self._parts(word))
            strange = [t for kind, t in parts if kind == "NAME" and t not in {*self.names, *"euv"}]
            is_prose = bool(strange) or len(parts) > 4 or (len(parts) > 3 and not touches)
            for kind, text in [("PROSE", word)] if is_prose else parts:
                self._emit(kind, text)

    def _parts(self, word: str) -> Iterator[tuple[str, str]]:
        """`ylogf`, `dL` and `xij`, taken apart."""
        whole = sorted({*self.names, *notation.FUNCTIONS, *notation.GREEK}, key=len, reverse=True)
        previous = ""
        while word:
            part = next((name for name in whole if word.startswith(name)), word[0])
            is_index = part in self.indices and previous in ("NAME", "INDEX")
            previous, text = ("INDEX", part) if is_index else self._symbol(part)
            yield previous, text
            word = word[len(part) :]

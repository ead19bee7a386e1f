"""Splits Markdown, LaTeX and typed text into tokens."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from grader._derivation.text import notation
from grader._derivation.text.scripts import argument_at, subscript_at, summation_at, superscript_at
from grader._derivation.text.words import Words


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
    | (?P<hat>\\(?:wide)?hat(?![a-z])|[a-zA-Z](?:[-_]hat|_\{hat\}|\u0302)|yhat|y_pred)
    | (?P<index>(?<=[a-zA-Zθŷ\]])(?:\[[ijk:](?:,[ ]?[ijk:])?\]|\([ijk]\)))
    | (?P<prose>(?i:step|eq\.?|equation|case|part|exercise|question|problem|步骤)
               [ ]?\(?\d+\)?(?:[ ]-[ ])?
               |\b(?i:i\.e|e\.g|w\.r\.t|q\.e\.d|s\.t|n\.b)\b\.?
               |[a-zA-Z]{2,}['’](?:s|t|ll|re|ve)\b|\b[ijkn]-th\b
               |[a-zA-Z]{3,}(?:-[a-zA-Z]{4,})+)
    | (?P<side>[LR]\.H\.S\b\.?)
    | (?P<probability>[Pp]r?(?:\\left)?\([^()\n]{1,30}(?:\||\\mid)(?:[^()\n]|\(i\)){1,40}\))
    | (?P<number>\d+(?:\.\d+)?(?:e-\d\d?)?)
    | (?P<word>[a-zA-Z](?:(?!yhat|.[-_]hat|.\u0302)[a-zA-Z])*)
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
        self.indices = {*indices, *"ijk"}
        self.words = Words(self.text, names, self.indices)
        self.tokens: list[Token] = []
        self.start = self.at = self.environments = self.words_until = 0
        self.spaced = self.between_dollars = self.wears_hat = False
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
        if self.wears_hat:
            text = unicodedata.normalize("NFC", text.lower() + "\u0302")
        self.tokens.append(Token(kind, text, start, end, self.spaced, self._is_in_latex()))
        self.spaced = self.wears_hat = False

    def _is_in_latex(self) -> bool:
        return self.between_dollars or self.environments > 0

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
                self.wears_hat = True
                if text.startswith("\\"):
                    self._unwrap()
                else:
                    self._emit("NAME", text[0])
            case "index":
                self._emit("INDEX", "".join(filter(str.isalpha, text)))
            case "side":
                self._emit("NAME", text.replace(".", ""))
            case "probability":
                self._emit("OPAQUE", text)
            case "number":
                self._number(text)
            case "word":
                self._word(text)
            case "chinese" | "prose":
                self._emit("NAME" if text in self.words.names else "PROSE", text)
            case _:
                self._mark(text)

    def _skip_list_mark(self) -> None:
        if not self._is_in_latex():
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
        elif kind == "LABELLED":
            self.at = argument_at(self.text, self.at)[1]
            self._emit("EQUALS" if "equal" in mark else "BREAK", mark)
        elif kind == "ASIDE":
            self.at = argument_at(self.text, self.at)[1]
            self._unwrap()
        elif kind == "FONT":
            self.words_until = max(self.words_until, argument_at(self.text, self.at)[1])
            self._unwrap()
        elif kind == "BRACE":
            label = argument_at(self.text, self.at)[1]
            if self.text[label : label + 1] in ("_", "^"):
                self.skips[label] = argument_at(self.text, label + 1)[1]
        elif kind is None:
            self._emit(*self.words.symbol(mark.removeprefix("\\")))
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

    def _word(self, word: str) -> None:
        before = self.tokens[-1].kind if self.tokens else ""
        is_latex = self._is_in_latex() and self.start >= self.words_until
        after = self.text[self.at : self.at + 40]
        for kind, text in self.words.read(word, before, self.spaced, after, is_latex):
            if kind == "SUM":
                self._mark(text)
            else:
                self._emit(kind, text)

"""Finds the chains of equalities among the prose."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from grader._derivation.limits import MOST_SIDES, TooMuchWork
from grader._derivation.text import notation
from grader._derivation.text.layout import OPERATORS, laid_out
from grader._derivation.text.tokens import Token, tokenise

_BETWEEN = frozenset({"PROSE", "BREAK", "LINE", "GAP"})


@dataclass(frozen=True, eq=False)
class Side:
    tokens: tuple[Token, ...]
    quote: str
    may_be_cut: bool  # what stands beside it may belong to it, so it is never called false


@dataclass(frozen=True)
class Chain:
    sides: tuple[Side, ...]
    continues: bool  # it starts with `=`, or with words that say so
    is_equated: bool  # it has no `=` of its own
    is_remark: bool  # another chain comes before it on its line
    lead_in: str  # the words since the last equation
    words_after: int


def find_chains(text: str, names: Collection[str], indices: Collection[str]) -> list[Chain]:
    """Every formula in the text. One without `=` is a chain of one side."""
    runs: list[list[Token]] = [[]]  # what is between formulas, then a formula, and so on
    tokens = laid_out(tokenise(text, names, indices))
    for is_between, run in groupby(tokens, key=lambda token: token.kind in _BETWEEN):
        if is_between:
            runs[-1] = list(run)
        else:
            runs += [list(run), []]
    if len(runs) // 2 + sum(token.kind == "EQUALS" for token in tokens) > MOST_SIDES:
        raise TooMuchWork
    chains = []
    line_has_chain, lead_in = False, ""
    for place in range(1, len(runs), 2):
        before, formula, after = runs[place - 1 : place + 2]
        line_has_chain &= not any(token.kind == "LINE" for token in before)
        words = " ".join(token.text.lower() for token in before if token.kind == "PROSE")
        lead_in = f"{lead_in} {words}".strip()
        is_equation = _has_equals(formula)
        cut_before = _cuts(before[::-1], runs[place - 2] if place > 1 else [])
        cut_after = _cuts(after, runs[place + 2] if place + 2 < len(runs) else [])
        previous = runs[place - 2][-1].kind if place > 1 else ""
        starts_with_equals = "EQUALS" in (formula[0].kind, previous)
        is_equated = not is_equation and words.endswith(notation.EQUATING)
        last = next((token for token in reversed(before) if token.kind != "GAP"), formula[0])
        cut_before |= previous in (*OPERATORS, "EQUALS") and not is_equated
        if last.kind == "PROSE":
            is_against = last.text.isascii() and last is before[-1] and not formula[0].spaced
            cut_before |= starts_with_equals or is_against or last.text in notation.PREPOSITIONS
            cut_before |= formula[0].kind == "NUMBER" and any(map(_is_apart, formula[1:2]))
        if sides := tuple(_sides(text, formula, cut_before or is_equated, cut_after)):
            chains.append(
                Chain(
                    sides,
                    continues=starts_with_equals or is_equated,
                    is_equated=is_equated and not starts_with_equals,
                    is_remark=line_has_chain and not starts_with_equals,
                    lead_in=lead_in,
                    words_after=sum(_words(token) for token in after),
                )
            )
        if is_equation:
            line_has_chain, lead_in = True, ""
    return chains


def _is_apart(token: Token) -> bool:
    """As g is from the number in `by lemma 2 g' = ...`."""
    return token.spaced and token.kind not in {*OPERATORS, "EQUALS"}


def _has_equals(formula: Sequence[Token]) -> bool:
    return any(token.kind == "EQUALS" for token in formula)


def _words(token: Token) -> int:
    if token.kind != "PROSE":
        return 0
    return 1 if token.text.isascii() else len(token.text) // 2


def _cuts(between: Sequence[Token], neighbour: Sequence[Token]) -> bool:
    """Whether a formula may go on past `between`, into its neighbour."""
    marks = [token for token in between if token.kind not in ("GAP", "LINE")]
    if not marks:
        return bool(neighbour) and not _has_equals(neighbour)
    if marks[0].kind == "PROSE":
        is_inside = all(token.kind == "PROSE" for token in between) and len(neighbour) > 3
        return marks[0].text in notation.OPERATOR_WORDS or (
            is_inside and not _has_equals(neighbour)
        )
    # A bracket that was taken for a remark, though it is close against the formula.
    return marks[0] is between[0] and marks[0].text in "([{" and not marks[0].spaced


def _sides(text: str, formula: list[Token], cut_before: bool, cut_after: bool) -> Iterator[Side]:
    if all(token.kind in {*OPERATORS, "EQUALS", "DOTS"} for token in formula):
        return
    runs = groupby(formula, key=lambda token: token.kind == "EQUALS")
    sides = [tuple(run) for is_equals, run in runs if not is_equals]
    # "a = ... = b" says only that a = b, and so does "a = P(y | x) = b".
    sides = [side for side in sides if len(side) > 1 or side[0].kind not in ("DOTS", "OPAQUE")]
    for tokens in sides:
        is_cut = (cut_before and tokens is sides[0]) or (cut_after and tokens is sides[-1])
        yield Side(tokens, _quote(text, tokens), is_cut)


def _quote(text: str, tokens: Sequence[Token]) -> str:
    start, end = tokens[0].start, tokens[-1].end
    # Commands that mean nothing have no token, but a quotation needs them to be whole.
    for command in (r"\left", r"\mathbf{", r"\mathrm{", r"\mathcal{", r"\text{"):
        start -= len(command) if text.endswith(command, 0, start) else 0
    quote = text[start:end].replace("$", "").replace("`", "")
    return " ".join((quote + "}" * (quote.count("{") - quote.count("}"))).split())

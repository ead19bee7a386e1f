"""Parses one side of an equation. What juxtaposition means is left to the reader of the tree."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import lark

from grader._derivation.limits import DEEPEST_NESTING, LONGEST_SIDE, Unclear
from grader._derivation.text.tokens import Token

_GRAMMAR = """
sum: _sign* product (_sign+ product)*
_sign: PLUS | MINUS
product: factor (((TIMES | OVER) _sign?)? factor)*
factor: _atom (INDEX | PRIME | TRANSPOSE | power)*
power: POWER _sign? _atom
_atom: NUMBER | NAME | FUNCTION | SUM | D | NABLA | DOTS | group | fraction | over
group: OPEN sum (COMMA sum)* CLOSE
fraction: FRAC _atom _atom
over: OPEN sum BAR sum CLOSE
%declare PLUS MINUS TIMES OVER POWER INDEX PRIME TRANSPOSE NUMBER NAME FUNCTION SUM D NABLA DOTS
%declare OPEN CLOSE COMMA FRAC BAR
"""


class Factor(NamedTuple):
    """An atom, with what joins it to the factor before it and what is written after it."""

    kind: str  # a token's kind, or GROUP or FRAC
    text: str = ""
    parts: tuple["Sum", ...] = ()
    joint: str = ""  # "*", "@", "/", or nothing for juxtaposition
    negated: bool = False
    subscript: str = ""
    primes: int = 0
    transposed: bool = False
    exponent: "Sum | None" = None


class Term(NamedTuple):
    negated: bool
    factors: tuple[Factor, ...]


Sum = tuple[Term, ...]


def parse(tokens: Sequence[Token]) -> Sum:
    depth = 0
    for token in tokens:
        depth += {"OPEN": 1, "CLOSE": -1}.get(token.kind, 0)
        if depth > DEEPEST_NESTING:
            raise Unclear
    if len(tokens) > LONGEST_SIDE or sum(token.kind == "FRAC" for token in tokens) > 40:
        raise Unclear
    parser = _parser().parse_interactive()
    is_in_norm = False
    try:
        for token in tokens:
            kind, text = token.kind, token.text
            if kind == "NORM":
                is_in_norm = not is_in_norm
                kind, text = "OPEN" if is_in_norm else "CLOSE", "‖"
            parser.feed_token(lark.Token(kind, text))
        tree: Sum = parser.feed_token(lark.Token("$END", ""))
    except lark.UnexpectedInput:
        raise Unclear from None
    return tree


def alone(factor: Factor) -> Sum:
    return (Term(False, (factor,)),)


def only_factor(terms: Sum) -> Factor | None:
    is_single = len(terms) == 1 and len(terms[0].factors) == 1 and not terms[0].negated
    return terms[0].factors[0] if is_single else None


def _atom(item: lark.Token | Factor) -> Factor:
    return item if isinstance(item, Factor) else Factor(item.type, str(item))


class _Build(lark.Transformer[lark.Token, Sum]):
    def sum(self, items: list[Any]) -> Sum:
        terms, negated = [], False
        for item in items:
            if isinstance(item, lark.Token):
                negated ^= item.type == "MINUS"
            else:
                terms.append(Term(negated, item))
                negated = False
        return tuple(terms)

    def product(self, items: list[Any]) -> tuple[Factor, ...]:
        factors, joint, negated = [], "", False
        for item in items:
            if isinstance(item, Factor):
                factors.append(item._replace(joint=joint, negated=negated))
                joint, negated = "", False
            elif item.type in ("TIMES", "OVER"):
                joint = "/" if item.type == "OVER" else "@" if item == "@" else "*"
            else:
                negated = item.type == "MINUS"
        return tuple(factors)

    def factor(self, items: list[Any]) -> Factor:
        factor = _atom(items[0])
        for script in items[1:]:
            if not isinstance(script, lark.Token):
                if factor.exponent:
                    raise Unclear
                factor = factor._replace(exponent=script)
            elif script.type == "INDEX" and factor.text == "e" and factor.exponent:  # e^-z_i
                negated, (raised,) = factor.exponent[0]
                indexed = raised._replace(subscript=str(script))
                factor = factor._replace(exponent=(Term(negated, (indexed,)),))
            elif script.type == "INDEX":
                factor = factor._replace(subscript=f"{factor.subscript} {script}".strip())
            elif script.type == "TRANSPOSE":
                factor = factor._replace(transposed=True)
            elif factor.exponent:
                factor = Factor("GROUP", "(", (alone(factor),), primes=1)
            else:
                factor = factor._replace(primes=factor.primes + 1)
        return factor

    def power(self, items: list[Any]) -> Sum:
        return (Term(len(items) == 3 and items[1].type == "MINUS", (_atom(items[-1]),)),)

    def group(self, items: list[Any]) -> Factor:
        return Factor("GROUP", str(items[0]), tuple(items[1:-1:2]))

    def over(self, items: list[Any]) -> Factor:
        return Factor("FRAC", "", (items[1], items[3]))

    def fraction(self, items: list[Any]) -> Factor:
        atoms = map(_atom, items[1:])
        return Factor("FRAC", "", tuple(a.parts[0] if a.text == "{" else alone(a) for a in atoms))


class _NoLexer(lark.lexer.Lexer):
    """The tokens are fed in, as they were made before it was known where a formula ends."""

    def __init__(self, _configuration: object) -> None: ...

    def lex(self, *_state: object) -> Any: ...


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer=_NoLexer, start="sum", transformer=_Build())

"""What each letter may mean. A student's own definitions make a new vocabulary from the old."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader._derivation.meaning.expressions import Node, Quantity, multiply, name, number
from grader._derivation.text.grammar import Factor, Sum, only_factor

_FUNCTION_LETTERS = frozenset("fghpquvwyFGHUV")


@dataclass(frozen=True)
class Vocabulary:
    axes: tuple[str, ...]
    meanings: Mapping[str, tuple[Quantity, ...]]  # the likeliest first
    variables: tuple[Quantity, ...] = ()  # what a prime may differentiate by
    phrases: Mapping[str, tuple[Node, ...]] = field(default_factory=dict)  # LHS and RHS
    guesses: dict[str, tuple[Quantity, ...]] = field(default_factory=dict)

    def with_meanings(self, letter: str, *meanings: Quantity) -> "Vocabulary":
        return replace(self, meanings={**self.meanings, letter: meanings})

    def lookup(self, letter: str) -> tuple[Quantity, ...]:
        return self.meanings.get(letter) or self._guess(letter)

    def _guess(self, letter: str) -> tuple[Quantity, ...]:
        """A general rule, such as (uv)' = u'v + uv', holds for any function and any constant."""
        if self.variables and letter not in self.guesses:
            variable, draw = self.variables[0], random.Random(letter).uniform
            rising = Node("exp", multiply(number(draw(0.2, 0.6)), name(variable)))
            function = Node("add", number(draw(0.3, 0.9)), rising)
            varying = Quantity(
                letter, variable.axes, body=function, parameter=variable, is_guess=True
            )
            constant = Quantity(letter, body=number(draw(1.2, 2.8)), is_guess=True)
            self.guesses[letter] = (
                (varying,) if letter in _FUNCTION_LETTERS else (varying, constant)
            )
        return self.guesses.get(letter, ())

    def uses(
        self, letter: str, indices: Sequence[str], factor: Factor, bracket: Factor | None
    ) -> list[tuple[str, Quantity]]:
        """A name before a bracket is called, multiplied, or shown with what it depends on."""
        meanings = [
            quantity
            for quantity in self.lookup(letter)
            if quantity.is_guess or len(indices) <= len(quantity.axes)
            if quantity.body or indices or not factor.subscript  # y_true is not surely y
        ]
        alone = [("alone", quantity) for quantity in meanings]
        if not bracket:
            return alone
        applied = []
        for quantity in meanings:
            if quantity.parameter and len(bracket.parts) == 1:
                applied.append(("call", quantity))
            if quantity.body and lists_names(bracket):
                applied.append(("mention", quantity))
        inside = [part for term in bracket.parts[0] for part in term.factors]
        is_sum = len(bracket.parts[0]) > 1
        looks_multiplied = is_sum and any(part.text in ("1", factor.text) for part in inside)
        return alone + applied if looks_multiplied else applied + alone

    def index_letters(self, subscript: str) -> list[str]:
        """The indices in a subscript, without labels such as those of f_{w,b} and L_{CE}."""
        return [letter for part in subscript.split() if not self._is_label(part) for letter in part]

    def _is_label(self, part: str) -> bool:
        symbols = (self.meanings.get(letter, ()) for letter in part)
        names_a_symbol = any(meanings and meanings[0].bounds for meanings in symbols)
        return names_a_symbol or len(part) > max(2, len(self.axes)) or part != part.lower()

    def key(self, factor: Factor) -> str:
        """What a definition of this name is filed under: L_1 and L_2 are names of their own."""
        is_numbered = factor.subscript[:1].isdigit()
        return f"{factor.text}_{factor.subscript[0]}" if is_numbered else factor.text

    def define(self, head: Sequence[Factor], body: Node) -> Quantity:
        axes = tuple(axis for axis in self.axes if any(axis == free for free, _letter in body.free))
        parameter = self.variables[0] if self.variables else None
        if len(head) == 1:
            return Quantity(self.key(head[0]), axes, body=body)
        if argument := only_factor(head[1].parts[0]):
            parameter = next(iter(self.lookup(argument.text)), None)
        return Quantity(self.key(head[0]), axes, body=body, parameter=parameter)


def head_of(side: Sum) -> tuple[Factor, ...] | None:
    """The name and its bracket, if the side is one that could be defined: `u`, `z_i`, `J(w, b)`."""
    if len(side) != 1 or side[0].negated or side[0].factors[0].kind != "NAME":
        return None
    factors = side[0].factors
    if any(factor.primes or factor.exponent or factor.transposed for factor in factors):
        return None
    return factors if len(factors) == 1 or (len(factors) == 2 and lists_names(factors[1])) else None


def lists_names(factor: Factor) -> bool:
    """Whether this is a bracket such as that of f(x_i) or L(f(x), y), which may only say what
    the name before it depends on."""
    return factor.kind == "GROUP" and not factor.joint and all(map(head_of, factor.parts))

"""Tells the claim, and padding of the claim, from real work.

Every side of a true chain has the same value, so this is a matter of form. Forms are compared by
the values of their factors, which makes spelling irrelevant: (1 + e^(-z))^(-2) is g times g.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader._derivation.meaning.evaluation import (
    Evaluator,
    Values,
    equal,
    inverse,
    is_constant,
    proportional,
)
from grader._derivation.meaning.expressions import Node
from grader._derivation.meaning.problem import Problem

_WRAPPERS = ("total", "transpose", "pick", "diag")
_HIGHEST_POWER = 4


class Part(NamedTuple):
    """A factor of a product."""

    node: Node
    divides: bool
    values: Values


class Forms:
    def __init__(self, problem: Problem, evaluate: Evaluator) -> None:
        self._evaluate = evaluate
        self._routes = [[self.parts(node) for node in route] for route in problem.routes]
        self._given = [
            p for body in problem.definitions for p in self._products(body, cancel=False)
        ]
        names = [list(_names(goal)) for goal in problem.goals]
        self._atoms = [evaluate(node) for nodes in names for node in nodes]
        self._divisors = [p.values for goal in problem.goals for p in self.parts(goal) if p.divides]
        self._most_atoms = max(map(len, names)) + 1  # as in g - g², or f x - y x

    def is_finished(self, node: Node) -> bool:
        """Whether it is written as the claim is, give or take the order and the brackets."""
        names = list(_names(node))
        return (
            not node.has_derivative
            and len(names) <= self._most_atoms
            and all(self._is_atom(self._evaluate(name)) for name in names)
            and self.adds_nothing(node)
        )

    def adds_nothing(self, node: Node) -> bool:
        """Whether, once padding is cancelled, only derivatives and the claim's names are left."""
        return self._count_atoms(node) <= self._most_atoms

    def shows_work(self, derived: Sequence[Node], rewritten: Sequence[Node] = ()) -> bool:
        """A definition that was rewritten before it was differentiated is work too, but only for
        what was not in it from the start."""
        products = [p for node in derived for p in self._products(node, self.adds_nothing(node))]
        new = [p for node in rewritten for p in self._products(node, cancel=False)]

        def is_shown(wanted: Sequence[Part]) -> bool:
            if self._is_among(wanted, products):
                return True
            return self._is_among(wanted, new) and not self._is_among(wanted, self._given)

        return any(all(map(is_shown, route)) for route in self._routes)

    def hints_at_work(self, derived: Sequence[Node]) -> bool:
        """Whether a product of some route is there, if not the whole route."""
        products = [p for node in derived for p in self._products(node, cancel=True)]
        wanted = (product for route in self._routes for product in route if len(product) > 1)
        return any(self._is_among(product, products) for product in wanted)

    def parts(self, node: Node, divides: bool = False) -> list[Part]:
        """The factors that are not constant."""
        self._evaluate.budget.spend(5)
        values = self._evaluate(node)
        if is_constant(values):
            return []
        if node.kind == "multiply" or node.kind in _WRAPPERS:
            return [part for child in node.children for part in self.parts(child, divides)]
        if node.kind == "add" and len(terms := self._terms(node)) == 1:
            return self.parts(terms[0], divides)
        if node.kind == "power" and is_constant(exponents := self._evaluate(node.children[1])):
            power = exponents[0]
            if power.is_integer() and abs(power) <= _HIGHEST_POWER:
                parts = self.parts(node.children[0], divides != (power < 0)) * int(abs(power))
                self._evaluate.budget.spend(len(parts))
                return parts
        return [Part(node, divides, inverse(values) if divides else values)]

    def _is_atom(self, values: Values) -> bool:
        return any(equal(values, atom) for atom in self._atoms)

    def _count_atoms(self, node: Node) -> int:
        count = 0
        for part in self._cancelled(self.parts(node)):
            is_claims_divisor = any(equal(part.values, divisor) for divisor in self._divisors)
            if self._is_atom(part.values):
                count += 1
            elif is_claims_divisor or part.node.is_derivative:
                continue
            elif part.node.kind == "add" and not part.divides:
                count += sum(map(self._count_atoms, self._terms(part.node)))
            else:
                return self._most_atoms + 1
        return count

    def _terms(self, node: Node) -> list[Node]:
        """The terms of a sum, without zeros and without pairs that cancel."""
        kept: list[Node] = []
        for term in node.children:
            self._evaluate.budget.spend(len(kept))
            values = self._evaluate(term)
            opposite = tuple(-value for value in values)
            partner = next((k for k in kept if equal(self._evaluate(k), opposite)), None)
            if partner:
                kept.remove(partner)
            elif not equal(values, opposite):
                kept.append(term)
        return kept

    def _cancelled(self, parts: Sequence[Part]) -> list[Part]:
        kept: list[Part] = []
        for part in parts:
            self._evaluate.budget.spend(5 * len(kept))
            partner = next((k for k in kept if proportional(k.values, inverse(part.values))), None)
            if partner:
                kept.remove(partner)
            else:
                kept.append(part)
        return kept

    def _products(self, node: Node, cancel: bool) -> Iterator[list[Part]]:
        """Every product in an expression. In what may be padding, only what survives cancelling
        counts: (f-y)/(f(1-f)) · f(1-f) shows a quotient, and (f-y) f(1-f)/(f(1-f)) does not."""
        if is_constant(self._evaluate(node)):
            return
        yield self._cancelled(self.parts(node)) if cancel else self.parts(node)
        for child in self._terms(node) if node.kind == "add" else node.children:
            is_cancelled = cancel and node.kind == "multiply" and not self._survives(child, node)
            if not is_cancelled:
                yield from self._products(child, cancel)

    def _survives(self, factor: Node, product: Node) -> bool:
        kept = {part.node for part in self._cancelled(self.parts(product))}
        return any(part.node in kept for part in self.parts(factor))

    def _is_among(self, wanted: Sequence[Part], products: Sequence[Sequence[Part]]) -> bool:
        return any(self._contains(product, wanted) for product in products)

    def _contains(self, product: Sequence[Part], wanted: Sequence[Part]) -> bool:
        left = list(product)
        for part in wanted:
            self._evaluate.budget.spend(len(left))
            match = next((p for p in left if proportional(p.values, part.values)), None)
            if match is None:
                return False
            left.remove(match)
        return True


def _names(node: Node) -> Iterator[Node]:
    """Every name and call but the counts."""
    if node.quantity:
        yield from [] if node.quantity.counts else [node]
    else:
        for child in node.children:
            yield from _names(child)

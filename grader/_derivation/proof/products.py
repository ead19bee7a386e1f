"""Takes products apart, by the values of their factors, so that spelling is irrelevant:
(1 + e^(-z))^(-2) and g(z) g(z) have the same two factors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.expressions import Node
from grader._derivation.meaning.values import Values, equal, inverse, is_constant, proportional

_WRAPPERS = ("multiply", "total", "transpose", "pick", "diag")
_HIGHEST_POWER = 4


class Part(NamedTuple):
    """A factor of a product."""

    node: Node
    divides: bool
    values: Values

    @property
    def is_number(self) -> bool:
        return self.node.kind == "number"

    def serves_for(self, wanted: "Part") -> bool:
        if wanted.is_number:
            return equal(self.values, wanted.values)
        is_alike = self.node.is_derivative or not wanted.node.is_derivative
        return is_alike and proportional(self.values, wanted.values)


class Products:
    def __init__(self, evaluate: Evaluator) -> None:
        self._evaluate, self._spend = evaluate, evaluate.budget.spend

    def parts(self, node: Node, divides: bool = False) -> list[Part]:
        """The factors that vary, and any that is written as a number other than 1."""
        self._spend(5)
        values = self._evaluate(node)
        if is_constant(values) and (node.kind != "number" or abs(node.number) == 1):
            return []
        if node.kind in _WRAPPERS:
            return [part for child in node.children for part in self.parts(child, divides)]
        if node.kind == "add" and len(terms := self.terms(node)) == 1:
            return self.parts(terms[0], divides)
        if node.kind == "power" and is_constant(exponents := self._evaluate(node.children[1])):
            power = exponents[0]
            if power.is_integer() and abs(power) <= _HIGHEST_POWER:
                parts = self.parts(node.children[0], divides != (power < 0)) * int(abs(power))
                self._spend(len(parts))
                return parts
        return [Part(node, divides, inverse(values) if divides else values)]

    def cancelled(self, node: Node) -> list[Part]:
        kept: list[Part] = []
        for part in self.parts(node):
            self._spend(5 * len(kept))
            partner = next((k for k in kept if proportional(k.values, inverse(part.values))), None)
            if partner and not part.is_number:
                kept.remove(partner)
            else:
                kept.append(part)
        return kept

    def terms(self, node: Node) -> list[Node]:
        """The terms of a sum, without zeros and without pairs that cancel."""
        kept: list[Node] = []
        for term in node.children:
            self._spend(len(kept))
            values = self._evaluate(term)
            opposite = tuple(-value for value in values)
            partner = next((k for k in kept if equal(self._evaluate(k), opposite)), None)
            if partner:
                kept.remove(partner)
            elif not equal(values, opposite):
                kept.append(term)
        return kept

    def within(self, node: Node, cancel: bool = False) -> Iterator[list[Part]]:
        """Every product in an expression, or only what is left of each after cancelling."""
        if is_constant(self._evaluate(node)):
            return
        parts = self.cancelled(node) if cancel else self.parts(node)
        yield parts
        kept = {part.node for part in parts}
        for child in self.terms(node) if node.kind == "add" else node.children:
            if node.kind != "multiply" or any(part.node in kept for part in self.parts(child)):
                yield from self.within(child, cancel)

    def is_among(self, wanted: Sequence[Part], products: Sequence[Sequence[Part]]) -> bool:
        return any(self._contains(list(product), wanted) for product in products)

    def _contains(self, product: list[Part], wanted: Sequence[Part]) -> bool:
        for part in wanted:
            self._spend(len(product))
            match = next((candidate for candidate in product if candidate.serves_for(part)), None)
            if match is None:
                return False
            product.remove(match)
        return True

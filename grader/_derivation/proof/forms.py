"""Tells the claim, and padding of the claim, from real work.

Every side of a true chain has the same value, so this is a matter of form.
"""

from collections.abc import Iterator, Sequence

from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.expressions import Node
from grader._derivation.meaning.problem import Problem
from grader._derivation.meaning.values import equal
from grader._derivation.proof.products import Part, Products

_SLACK = 1  # g - g² and f x - y x are the claim, with one name more


class Forms:
    def __init__(self, problem: Problem, evaluate: Evaluator) -> None:
        self.products = products = Products(evaluate)
        self._routes = [[products.parts(node) for node in route] for route in problem.routes]
        self._given = [product for body in problem.definitions for product in products.within(body)]
        self._atoms: list[Part] = []
        leaves = [list(self._leaves(goal)) for goal in problem.goals]
        self._atoms = [leaf for each in leaves for leaf in each]
        self._most_leaves = max(map(len, leaves)) + _SLACK
        self._most_names = max(map(_count_names, problem.goals)) + _SLACK

    def adds_nothing(self, node: Node) -> bool:
        """Whether, once padding is cancelled, only derivatives and the claim's pieces are left."""
        leaves = list(self._leaves(node))
        return len(leaves) <= self._most_leaves and all(map(self._atom, leaves))

    def is_finished(self, node: Node) -> bool:
        """Whether it is written as the claim is: g, say, and not 1/(1 + e^(-z))."""
        if node.has_derivative or _count_names(node) > self._most_names or self.shows_work([node]):
            return False
        return self.adds_nothing(node) and all(
            (atom := self._atom(leaf)) and (leaf.node.kind != "add" or atom.node.kind == "add")
            for leaf in self._leaves(node)
        )

    def shows_work(self, derived: Sequence[Node], rewritten: Sequence[Node] = ()) -> bool:
        """In what may be padding, only what survives cancelling counts. A definition that was
        rewritten before it was differentiated counts too, for what was not in it from the start."""
        within, is_among = self.products.within, self.products.is_among
        shown = [product for node in derived for product in within(node, self.adds_nothing(node))]
        new = [product for node in rewritten for product in within(node)]
        return any(
            all(
                is_among(wanted, shown)
                or (is_among(wanted, new) and not is_among(wanted, self._given))
                for wanted in route
            )
            for route in self._routes
        )

    def hints_at_work(self, derived: Sequence[Node]) -> bool:
        """Whether a product of some route is there, if not the whole route."""
        shown = [product for node in derived for product in self.products.within(node, cancel=True)]
        wanted = (product for route in self._routes for product in route if len(product) > 1)
        return any(self.products.is_among(product, shown) for product in wanted)

    def _atom(self, leaf: Part) -> Part | None:
        return next((atom for atom in self._atoms if equal(leaf.values, atom.values)), None)

    def _leaves(self, node: Node) -> Iterator[Part]:
        """What an expression is a polynomial in, apart from counts and derivatives."""
        for part in self.products.cancelled(node):
            is_count = part.node.quantity and part.node.quantity.counts
            if part.node.kind == "add" and not part.divides and not self._atom(part):
                for term in self.products.terms(part.node):
                    yield from self._leaves(term)
            elif not (is_count or part.is_number or part.node.is_derivative):
                yield part


def _count_names(node: Node) -> int:
    if node.quantity:
        return not node.quantity.counts
    return sum(map(_count_names, node.children))

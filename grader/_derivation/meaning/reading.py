"""Gives a parsed side its meanings, of which there may be several."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader._derivation.limits import DEEPEST_NESTING, Budget, Unclear
from grader._derivation.meaning import indices, rewriting
from grader._derivation.meaning.expressions import (
    Node,
    Quantity,
    divide,
    multiply,
    name,
    negated,
    number,
    total,
)
from grader._derivation.meaning.forks import Forks, explore
from grader._derivation.meaning.vocabulary import Vocabulary
from grader._derivation.text.grammar import Factor, Sum, Term, only_factor

Queue = deque[Factor]


class Reading(NamedTuple):
    node: Node
    letters: frozenset[tuple[str, Quantity]]  # what each letter was taken for


def readings(side: Sum, vocabulary: Vocabulary, budget: Budget) -> Iterator[Reading]:
    def read(forks: Forks) -> Reading:
        reader = _Reader(vocabulary, forks, budget)
        return Reading(reader.side(side), frozenset(reader.letters))

    return explore(read)


class _Reader:
    def __init__(self, vocabulary: Vocabulary, forks: Forks, budget: Budget) -> None:
        self.vocabulary, self.axes, self.budget = vocabulary, vocabulary.axes, budget
        self.choose, self.pick = forks.choose, forks.pick
        self.depth = 0
        self.letters: set[tuple[str, Quantity]] = set()

    def side(self, terms: Sum) -> Node:
        node = self.sum(terms)
        if indices.has_rival_letters(node):
            raise Unclear
        # The chain rule for vectors sums over the samples without saying so.
        is_chain_rule = node.kind == "multiply" and node.has_derivative
        if is_chain_rule and self.axes and self.axes[0] in node.omitted():
            return self.pick("chain rule", [node, total(node, self.axes[0])])
        return node

    def sum(self, terms: Sum) -> Node:
        terms = tuple(
            Term(term.negated, tuple(rewriting.with_derivatives(term.factors, self.choose)))
            for term in rewriting.with_series(terms)
        )
        nodes = []
        for term in rewriting.with_reach(terms, self.choose):
            node = self.product(deque(term.factors))
            nodes.append(negated(node) if term.negated else node)
        if not nodes:
            raise Unclear
        return nodes[0] if len(nodes) == 1 else Node("add", *nodes)

    def product(self, queue: Queue) -> Node:
        factors: list[tuple[str, Node]] = []
        while queue or not factors:
            joint = queue[0].joint if queue else ""
            is_cross = factors and len(queue) > 1 and queue[0] == Factor("NAME", "x")
            if is_cross and not queue[1].joint and self.choose("x is ×", 2):
                queue.popleft()
            elif joint != "/":
                factors.append((joint, self.operand(queue)))
            elif factors:
                factors[-1] = factors[-1][0], divide(factors[-1][1], self.run(queue))
            else:
                raise Unclear
        return self.contracted(factors)

    def contracted(self, factors: Sequence[tuple[str, Node]]) -> Node:
        has_matrix = any(letter.isupper() and len(q.axes) > 1 for letter, q in self.letters)
        return indices.contracted(factors, self.axes, (lambda *_: 0) if has_matrix else self.choose)

    def run(self, queue: Queue) -> Node:
        """One operand, or several side by side: the divisor of `1/2m`, the argument of `log 2x`."""
        factors = [("", self.operand(queue))]
        while queue and not queue[0].joint and queue[0].kind in ("NAME", "GROUP"):
            if not self.choose(("run", factors[-1][1].kind, queue[0]), 2):
                break
            factors.append(("", self.operand(queue)))
        return self.contracted(factors)

    def operand(self, queue: Queue) -> Node:
        self.budget.spend(10)
        if not queue or self.depth > DEEPEST_NESTING:
            raise Unclear
        factor = queue.popleft()
        self.depth += 1
        node = self.scripted(self.atom(factor, queue), factor)
        self.depth -= 1
        return negated(node) if factor.negated else node

    def atom(self, factor: Factor, queue: Queue) -> Node:
        match factor.kind:
            case "NUMBER":
                return number(float(factor.text))
            case "NAME":
                return self.named(factor, queue)
            case "GROUP" if len(factor.parts) > 1:
                return self.sum(rewriting.first_of_vector(factor.parts))
            case "GROUP" if factor.text == "‖":
                inner = self.sum(factor.parts[0])
                return Node(
                    "sqrt", indices.summed(multiply(inner, inner), "", self.axes, self.choose)
                )
            case "GROUP":
                return self.sum(factor.parts[0])
            case "FRAC":
                return divide(*map(self.sum, factor.parts))
            case "FUNCTION":
                return self.function(factor, queue)
            case "SUM":
                letter = factor.text.partition(":")[0]
                return indices.summed(self.product(queue), letter, self.axes, self.choose)
            case "BY":
                return self.derivative(factor, queue)
        raise Unclear

    def scripted(self, node: Node, factor: Factor) -> Node:
        if factor.kind not in ("NAME", "FUNCTION"):
            if factor.subscript:
                axes = [axis for axis in self.axes if axis in node.omitted()]
                letters = self.vocabulary.index_letters(factor.subscript)
                node = Node(
                    "pick", node, indices=indices.assigned(letters, axes, self.choose).items()
                )
            node = self.primed(node, factor.primes)
        if factor.transposed:
            node = Node("transpose", node)
        return Node("power", node, self.sum(factor.exponent)) if factor.exponent else node

    def primed(self, node: Node, primes: int, *arguments: Node) -> Node:
        if primes == 0:
            return node
        if primes > 2:
            raise Unclear
        inner = [part for part in node.walk() if part.kind == "name" and part is not node]
        variables = [*map(name, self.vocabulary.variables), *arguments, *inner[:1]]
        return self.primed(Node("derivative", node, self.pick("prime", variables)), primes - 1)

    def derivative(self, factor: Factor, queue: Queue) -> Node:
        by, top = factor.parts
        letter = only_factor(by)
        if not by or (letter and letter.text in self.axes):  # ∇J, and ∂_j
            quantity = self.pick("gradient", self.vocabulary.variables[::-1])
            variable = name(quantity, {letter.text: letter.text} if letter else {})
        else:
            variable = self.sum(by)
        if top:
            body = self.sum(top)
        elif len(queue) > 1 and self.choose(("operand", *queue), 2) != (queue[1].joint == "*"):
            body = self.operand(queue)
        else:
            body = self.product(queue)
        return Node("derivative", body, variable)

    def function(self, factor: Factor, queue: Queue) -> Node:
        if not queue or factor.subscript not in ("", "e") or factor.primes:
            raise Unclear
        bracket = queue[0]
        if bracket.kind != "GROUP" or (bracket.exponent and self.choose(bracket, 2)):
            return self.applied(factor.text, [self.run(queue)])
        queue.popleft()
        return self.scripted(self.applied(factor.text, list(map(self.sum, bracket.parts))), bracket)

    def applied(self, function: str, arguments: Sequence[Node]) -> Node:
        if function in ("dot", "matmul"):
            return self.contracted([("@", node) for node in arguments])
        if len(arguments) > 1 or (function == "mean" and not self.axes):
            raise Unclear
        if function == "mean":
            count = total(number(1), self.axes[0])
            return divide(indices.summed(arguments[0], self.axes[0], self.axes, self.choose), count)
        return Node(function, arguments[0])

    def named(self, factor: Factor, queue: Queue) -> Node:
        vocabulary, letter = self.vocabulary, factor.text
        letters = vocabulary.index_letters(factor.subscript)
        if vocabulary.key(factor) != letter and vocabulary.key(factor) in vocabulary.meanings:
            letter, letters = vocabulary.key(factor), letters[1:]
        if letter in vocabulary.phrases:
            return self.pick(letter, vocabulary.phrases[letter])
        if (
            letter == "e"
            and not factor.subscript
            and (factor.exponent or "e" not in vocabulary.meanings)
        ):
            return number(math.e)
        if letter == "δ" and len(letters) == 2 and self.axes:
            return Node("same", indices=[(self.axes[-1], written) for written in letters])
        bracket = queue[0] if queue and queue[0].kind == "GROUP" and not queue[0].joint else None
        uses = vocabulary.uses(letter, letters, factor, bracket)
        is_callable = any(use != "alone" for use, _quantity in uses)
        use, quantity = self.pick((letter, len(letters), is_callable and bracket), uses)
        self.letters.add((letter, quantity))
        if use == "alone" or not bracket:
            return self.primed(self.indexed(quantity, letters), factor.primes)
        queue.popleft()
        arguments = list(map(self.sum, bracket.parts))
        if use == "call" and factor.primes < 2:
            node = Node("slope" if factor.primes else "call", *arguments, quantity=quantity)
        else:
            written = {a: w for node in arguments for a, w in sorted(node.free) if w}
            node = self.primed(self.indexed(quantity, letters, written), factor.primes, *arguments)
        return self.scripted(node, bracket)

    def indexed(
        self, quantity: Quantity, letters: Sequence[str], inherited: dict[str, str] | None = None
    ) -> Node:
        own = indices.assigned(letters[: len(quantity.axes)], quantity.axes, self.choose)
        return name(quantity, (inherited or {}) | own)

"""Checks the links of one chain. A link holds if it does under any reading that fits the rest."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from grader._derivation.limits import Unclear
from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.expressions import Node, Quantity, total
from grader._derivation.meaning.indices import letters_agree
from grader._derivation.meaning.reading import readings
from grader._derivation.meaning.values import Values, equal, is_constant, is_defined
from grader._derivation.meaning.vocabulary import Vocabulary
from grader._derivation.text.chains import Side
from grader._derivation.text.grammar import Sum, parse
from grader._derivation.text.notation import LEFT_SIDE, RIGHT_SIDE


class Step(NamedTuple):
    """A side, under one reading."""

    side: Side
    node: Node
    letters: frozenset[tuple[str, Quantity]]
    values: Values


def tree_of(side: Side) -> Sum:
    """Empty if the side cannot be parsed."""
    try:
        return parse(side.tokens)
    except Unclear:
        return ()


class Candidates:
    """The readings of a side that have a value, each worked out when it is first needed."""

    def __init__(self, side: Side, vocabulary: Vocabulary, evaluate: Evaluator) -> None:
        self.side, self.axes = side, vocabulary.axes
        self._evaluate = evaluate
        self._unread = readings(tree_of(side), vocabulary, evaluate.budget)
        self._steps: list[Step] = []

    def __iter__(self) -> Iterator[Step]:
        for place in count():
            self._evaluate.budget.spend()
            while place == len(self._steps):
                reading = next(self._unread, None)
                if reading is None:
                    return
                if is_defined(values := self._evaluate(reading.node)):
                    self._steps.append(Step(self.side, *reading, values))
            yield self._steps[place]

    def first(self) -> Step | None:
        return next(iter(self), None)


def longest_true_run(chain: Sequence[Candidates]) -> list[Step]:
    """A side has one reading for both of its links, so an ambiguity cannot hide a slip."""
    longest: list[Step] = []
    for first in chain[0]:
        run = [first]
        for candidates in chain[1:]:
            step = next(
                (step for step in candidates if _holds(run[-1], step, candidates.axes)), None
            )
            if step is None:
                break
            run.append(step)
        if len(run) == len(chain):
            return run
        longest = max(longest, run, key=len)
    return longest


def _holds(left: Step, right: Step, axes: Sequence[str]) -> bool:
    if equal(left.values, right.values):
        return letters_agree(left.node, right.node, axes)
    # A check with rounded numbers, such as g(1) = 0.73.
    is_rounded = any(
        "." in t.text for t in left.side.tokens + right.side.tokens if t.kind == "NUMBER"
    )
    is_arithmetic = is_rounded and is_constant(left.values) and is_constant(right.values)
    return is_arithmetic and abs(left.values[0] - right.values[0]) < 0.006


def _has_words(side: Side) -> bool:
    """Whether the meaning rests on a word, as in "gradient = ..." or "J_total"."""
    return any(
        token.text in LEFT_SIDE | RIGHT_SIDE or (token.kind == "INDEX" and len(token.text) > 3)
        for token in side.tokens
    )


def is_surely_false(left: Step, right: Candidates, evaluate: Evaluator) -> bool:
    """Whether a link that does not hold is the student's slip, and not perhaps our misreading."""
    likeliest = right.first()
    if likeliest is None:
        return False
    for step in (left, likeliest):
        is_numbered = any(letter.isdigit() for _axis, letter in step.node.free)
        if step.side.may_be_cut or step.node.has_guess or is_numbered or _has_words(step.side):
            return False
    if any(equal(left.values, step.values) for step in right):
        return False  # Only the subscripts disagree.
    pairs = ((left, likeliest), (likeliest, left))
    return not any(
        equal(evaluate(total(vector.node, axis)), other.values)  # A sum may be understood.
        for vector, other in pairs
        for axis in vector.node.omitted()
        if not any(node.kind == "total" for node in vector.node.walk())
    )

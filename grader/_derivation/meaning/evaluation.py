"""Evaluates expressions at a few fixed points, with derivatives by central differences."""

import math
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from grader._derivation.limits import Budget
from grader._derivation.meaning.expressions import Index, Node, Quantity, name
from grader._derivation.meaning.values import POINTS, Values
from grader._derivation.text.notation import FUNCTIONS

Cell = tuple[Quantity, tuple[int, ...]]
Positions = Mapping[Index, int]

_STEP = 1e-4
_ANY_LETTER = "*"


@dataclass(frozen=True)
class Point:
    """Values for all the free symbols."""

    number: int
    axes: Sequence[str]
    budget: Budget
    fixed: Mapping[Quantity, float]  # arguments of functions, and assumptions
    absent: Collection[Quantity]  # symbols that are zero
    moved: Mapping[Cell, float] = field(default_factory=dict)
    known: dict[Cell, float] = field(default_factory=dict, init=False)
    neighbours: dict[Cell, list["Point"]] = field(default_factory=dict, init=False)

    def length(self, axis: str) -> int:
        """Lengths vary, and differ between axes, so that 1/m equals nothing else."""
        return 2 + (self.number + 1 + self.axes.index(axis)) % 3

    def evaluate(self, node: Node, at: Positions | None = None) -> float:
        positions = {(axis, _ANY_LETTER): self.number % self.length(axis) for axis in self.axes}
        positions |= at or {}
        try:
            value = self._value(node, positions)
        except (ArithmeticError, ValueError):
            return math.nan
        return value if math.isfinite(value) else math.nan

    def _value(self, node: Node, at: Positions) -> float:
        self.budget.spend()
        match node.kind:
            case "number":
                return node.number
            case "name":
                assert node.quantity
                return self._cell((node.quantity, tuple([_find(i, at) for i in node.indices])))
            case "add":
                return sum([self._value(child, at) for child in node.children])
            case "multiply":
                return math.prod([self._value(child, at) for child in node.children])
            case "power":
                return math.pow(*[self._value(child, at) for child in node.children])
            case "total":
                places = range(self.length(node.indices[0][0]))
                each = ({**at, **dict.fromkeys(node.indices, place)} for place in places)
                return sum(self._value(node.children[0], positions) for positions in each)
            case "pick":
                picked = {(index[0], ""): _find(index, at) for index in node.indices}
                return self._value(node.children[0], {**at, **picked})
            case "same":
                return float(len({_find(index, at) for index in node.indices}) == 1)
            case "transpose":
                return self._value(node.children[0], at)
            case "call":
                return self._call(node, self._value(node.children[0], at), at)
            case "slope":
                argument = self._value(node.children[0], at)
                above, below = (self._call(node, argument + step, at) for step in (_STEP, -_STEP))
                return (above - below) / (2 * _STEP)
            case "derivative":
                return self._derivative(node.children[0], node.children[1], at)
        return FUNCTIONS[node.kind](self._value(node.children[0], at))

    def _cell(self, cell: Cell) -> float:
        quantity, places = cell
        if quantity in self.fixed:
            return self.fixed[quantity]
        if cell not in self.known:
            if quantity.body:
                own = zip(quantity.axes, places, strict=True)
                inner = {(axis, _ANY_LETTER): place for axis, place in own}
                self.known[cell] = self._value(quantity.body, inner)
            elif quantity.counts:
                self.known[cell] = self.length(quantity.counts)
            else:
                assert quantity.bounds
                drawn = _draw(f"{quantity.name}{places}", quantity.bounds, self.number)
                self.known[cell] = drawn * (quantity not in self.absent) + self.moved.get(cell, 0.0)
        return self.known[cell]

    def _call(self, node: Node, argument: float, at: Positions) -> float:
        function = node.quantity
        assert function and function.body and function.parameter
        fixed = {**self.fixed, function.parameter: argument}
        return replace(self, fixed=fixed)._value(function.body, at)

    def _derivative(self, body: Node, variable: Node, at: Positions) -> float:
        """The ratio of two changes, so the variable may be any expression, such as 1 + e^(-z).

        Of the symbols under the variable, the one with most indices moves: it disturbs least else.
        """
        trace = replace(self)
        trace._value(variable, at)
        cells = [cell for cell in trace.known if cell[0].bounds]
        cell = max(cells, key=lambda cell: len(cell[1]))
        if cell not in self.neighbours:
            moves = ({cell: self.moved.get(cell, 0.0) + step} for step in (_STEP, -_STEP))
            self.neighbours[cell] = [replace(self, moved={**self.moved, **move}) for move in moves]
        above, below = self.neighbours[cell]
        rise = above._value(body, at) - below._value(body, at)
        return rise / (above._value(variable, at) - below._value(variable, at))


@lru_cache(maxsize=4096)
def _draw(label: str, bounds: tuple[float, float], point: int) -> float:
    """Each point has its own band of the range, so that both signs are always tried."""
    band = random.Random(label).sample(range(POINTS), POINTS)[point]
    share = (band + random.Random(f"{label}{point}").uniform(0.1, 0.9)) / POINTS
    return float(f"{bounds[0] + (bounds[1] - bounds[0]) * share:.2g}")


def _find(index: Index, at: Positions) -> int:
    return at[index] if index in at else at[index[0], _ANY_LETTER]


class Evaluator:
    def __init__(
        self, axes: Sequence[str], budget: Budget, absent: frozenset[Quantity] = frozenset()
    ) -> None:
        self.axes, self.budget, self.absent = axes, budget, absent
        self._points = [Point(number, axes, budget, {}, absent) for number in range(POINTS)]
        self._values: dict[Node, Values] = {}

    def __call__(self, node: Node) -> Values:
        if node not in self._values:
            self._values[node] = tuple(point.evaluate(node) for point in self._points)
        return self._values[node]

    def assuming(self, quantity: Quantity, value: float) -> "Evaluator":
        other = Evaluator(self.axes, self.budget, self.absent)
        other._points = [replace(point, fixed={quantity: value}) for point in other._points]
        return other

    def along(self, quantity: Quantity, axis: str | None, number: int) -> list[float]:
        """A quantity at one point: all along an axis, or else the one value that is in use."""
        point, node = self._points[number], name(quantity)
        if axis is None:
            return [point.evaluate(node)]
        return [point.evaluate(node, {(axis, ""): place}) for place in range(point.length(axis))]

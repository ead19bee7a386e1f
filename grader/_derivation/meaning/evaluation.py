"""Evaluates expressions at a few fixed points, with derivatives by central differences."""

import math
import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader._derivation.limits import Budget
from grader._derivation.meaning.expressions import Index, Node, Quantity, name
from grader._derivation.text.notation import FUNCTIONS

Values = tuple[float, ...]  # one for each point; nan where the expression is undefined
Cell = tuple[Quantity, tuple[int, ...]]
Positions = Mapping[Index, int]

POINTS = 5
_STEP = 1e-4
_TOLERANCE = 1e-5  # far above the error of a difference, and far below that of any slip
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
    known: dict[Cell, float] = field(default_factory=dict)
    drawn: dict[Cell, float] = field(default_factory=dict)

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
                return self._cell((node.quantity, tuple(_find(i, at) for i in node.indices)), at)
            case "add":
                return sum(self._value(child, at) for child in node.children)
            case "multiply":
                return math.prod(self._value(child, at) for child in node.children)
            case "power":
                return math.pow(*(self._value(child, at) for child in node.children))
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

    def _cell(self, cell: Cell, at: Positions) -> float:
        quantity, places = cell
        if quantity in self.fixed:
            return self.fixed[quantity]
        if cell not in self.known:
            if quantity.body:
                own = zip(quantity.axes, places, strict=True)
                inner = {(axis, _ANY_LETTER): _find((axis, ""), at) for axis in self.axes}
                inner |= {(axis, _ANY_LETTER): place for axis, place in own}
                self.known[cell] = self._value(quantity.body, inner)
            elif quantity.counts:
                self.known[cell] = self.length(quantity.counts)
            else:
                drawn = 0.0 if quantity in self.absent else self._draw(cell)
                self.known[cell] = drawn + self.moved.get(cell, 0.0)
        return self.known[cell]

    def _draw(self, cell: Cell) -> float:
        """Each point has its own band of the range, so that both signs are always tried."""
        if cell not in self.drawn:
            quantity, places = cell
            assert quantity.bounds
            low, high = quantity.bounds
            bands = random.Random(f"{quantity.name}{places}").sample(range(POINTS), POINTS)
            share = random.Random(f"{quantity.name}{places}{self.number}").uniform(0.1, 0.9)
            self.drawn[cell] = float(
                f"{low + (high - low) * (bands[self.number] + share) / POINTS:.2g}"
            )
        return self.drawn[cell]

    def _call(self, node: Node, argument: float, at: Positions) -> float:
        function = node.quantity
        assert function and function.body and function.parameter
        fixed = {**self.fixed, function.parameter: argument}
        return replace(self, fixed=fixed, known={})._value(function.body, at)

    def _derivative(self, body: Node, variable: Node, at: Positions) -> float:
        """The ratio of two changes, so the variable may be any expression, such as 1 + e^(-z).

        Of the symbols under the variable, the one with most indices moves: it disturbs least else.
        """
        trace = replace(self, known={})
        trace._value(variable, at)
        cells = [cell for cell in trace.known if cell[0].bounds]
        cell = max(cells, key=lambda cell: len(cell[1]))
        above, below = (
            replace(self, moved={**self.moved, cell: self.moved.get(cell, 0.0) + step}, known={})
            for step in (_STEP, -_STEP)
        )
        rise = above._value(body, at) - below._value(body, at)
        return rise / (above._value(variable, at) - below._value(variable, at))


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


def is_defined(values: Values) -> bool:
    return sum(map(math.isfinite, values)) >= 2


def close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=1e-8)


def equal(left: Values, right: Values) -> bool:
    pairs = [(a, b) for a, b in zip(left, right, strict=True) if not math.isnan(a + b)]
    return len(pairs) >= 2 and all(close(a, b) for a, b in pairs)


def is_zero(values: Values) -> bool:
    return equal(values, (0.0,) * POINTS)


def is_constant(values: Values) -> bool:
    first = next(filter(math.isfinite, values), math.nan)
    return equal(values, (first,) * POINTS)


def inverse(values: Values) -> Values:
    return tuple(1 / value if value else math.nan for value in values)


def product(factors: Iterable[Values]) -> Values:
    return tuple(map(math.prod, zip((1.0,) * POINTS, *factors, strict=True)))


def proportional(left: Values, right: Values) -> bool:
    ratio = product([left, inverse(right)])
    return is_constant(ratio) and not is_zero(ratio)

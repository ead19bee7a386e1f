"""Expressions with one definite meaning.

Vectors and matrices are scalars with indices. An index is a pair of an axis, which is named by
the letter it was declared with, and the letter that the student wrote for it, or "" for none.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader._derivation.limits import DEEPEST_EXPRESSION, Unclear

Index = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Quantity:
    """A free symbol (it has `bounds`), the length of an axis (`counts`), or a defined name."""

    name: str
    axes: tuple[str, ...] = ()
    bounds: tuple[float, float] | None = None
    counts: str | None = None
    body: "Node | None" = None
    parameter: "Quantity | None" = None  # if it is a function
    is_guess: bool = False  # nothing defines it, so it stands for any function or constant


class Node:
    """`kind` is number, name, call, slope (g' at a point), add, multiply, power, total (a sum over
    `indices`), pick (a component), same (δ), transpose, derivative, or an elementary function.
    """

    def __init__(
        self,
        kind: str,
        *children: "Node",
        number: float = 0.0,
        quantity: Quantity | None = None,
        indices: Iterable[Index] = (),
    ) -> None:
        self.kind, self.children, self.number, self.quantity = kind, children, number, quantity
        self.indices = tuple(indices)
        free: frozenset[Index] = frozenset().union(*(child.free for child in children))
        if kind == "total":
            free -= set(self.indices)
        elif kind == "pick":
            free = free - {(axis, "") for axis, _letter in self.indices} | set(self.indices)
        self.free: frozenset[Index] = frozenset(self.indices) if kind == "name" else free
        below = [*children, quantity.body] if quantity and quantity.body else children
        self.depth: int = 1 + max((node.depth for node in below), default=0)
        if self.depth > DEEPEST_EXPRESSION:
            raise Unclear
        self.has_guess: bool = bool(quantity and quantity.is_guess) or any(
            node.has_guess for node in below
        )
        self.is_derivative = kind in ("derivative", "slope")
        self.has_derivative: bool = self.is_derivative or any(node.has_derivative for node in below)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def omitted(self) -> set[str]:
        """The axes along which this is a vector."""
        return {axis for axis, letter in self.free if not letter}


def number(value: float) -> Node:
    return Node("number", number=float(value))


def name(quantity: Quantity, letters: dict[str, str] | None = None) -> Node:
    indices = [(axis, (letters or {}).get(axis, "")) for axis in quantity.axes]
    return Node("name", quantity=quantity, indices=indices)


def multiply(*factors: Node) -> Node:
    return factors[0] if len(factors) == 1 else Node("multiply", *factors)


def divide(top: Node, bottom: Node) -> Node:
    return multiply(top, Node("power", bottom, number(-1)))


def negated(node: Node) -> Node:
    return multiply(number(-1), node)


def total(body: Node, axis: str, *letters: str) -> Node:
    return Node("total", body, indices=[(axis, letter) for letter in ("", *letters)])

"""Gives subscripts their axes, and finds the sums that matrix notation leaves unwritten."""

from collections.abc import Sequence
from itertools import permutations

from grader._derivation.limits import Unclear
from grader._derivation.meaning.expressions import Node, multiply, total
from grader._derivation.meaning.forks import Choose


def assigned(letters: Sequence[str], axes: Sequence[str], choose: Choose) -> dict[str, str]:
    """A letter for each axis that has one. Courses disagree on the order, and on i and j."""
    orders = sorted(
        permutations(axes, len(letters)),
        key=lambda order: -sum(axis == letter for axis, letter in zip(order, letters, strict=True)),
    )
    if not orders:
        raise Unclear
    order = orders[choose(("axes", tuple(letters), tuple(axes)), len(orders))]
    return dict(zip(order, letters, strict=True))


def summed(body: Node, letter: str, axes: Sequence[str], choose: Choose) -> Node:
    used = {axis for axis, written in body.free if letter and written == letter}
    if len(used) > 1 or not axes:
        raise Unclear
    if used or letter in axes:
        return total(body, used.pop() if used else letter, letter)
    axis = axes[choose(("sum", letter, body.free), len(axes))]
    return total(body, axis, *(written for free, written in body.free if free == axis))


def contracted(factors: Sequence[tuple[str, Node]], axes: Sequence[str], choose: Choose) -> Node:
    """The product of factors, each given with the sign before it, by the rules of matrices.

    Two vectors along the samples multiply element by element, unless `ᵀ` or `@` says otherwise.
    """
    joint, last = factors[-1]
    right = [last]
    for next_joint, left in reversed(factors[:-1]):
        axis = _inner_axis(left, joint, right, axes, choose)
        right = [total(multiply(left, *right), axis)] if axis else [left, *right]
        joint = next_joint
    return multiply(*right)


def _inner_axis(
    left: Node, joint: str, right: Sequence[Node], axes: Sequence[str], choose: Choose
) -> str | None:
    ahead = set().union(*(node.omitted() for node in right))
    is_row_of_ones = is_transposed(left) and not left.free and left.kind == "transpose"
    shared = [axis for axis in axes if axis in ahead and (axis in left.omitted() or is_row_of_ones)]
    if len(shared) > 1:
        return shared[0] if is_transposed(left) else shared[-1]
    if not shared or shared[0] != axes[0] or joint == "@":
        return shared[0] if shared else None
    # With one sample, xᵀ(f - y) has nothing to sum over.
    is_marked = is_transposed(left) or any(map(is_transposed, right))
    return shared[0] if is_marked and not choose("transpose", 2) else None


def is_transposed(node: Node) -> bool:
    is_scaled = node.kind == "multiply" and any(map(is_transposed, node.children))
    return node.kind == "transpose" or is_scaled


def has_rival_letters(node: Node) -> bool:
    """Whether two free letters run along one axis, as in ∂w_k/∂w_j, whose value depends on both."""
    axes = [axis for axis, letter in node.free if letter]
    return len(axes) > len(set(axes))


def letters_agree(left: Node, right: Node, axes: Sequence[str]) -> bool:
    """Equal values are not enough: ∂z/∂w_j is neither x_k nor the whole vector x_i."""
    for axis in axes[1:]:
        before, after = ({w for free, w in side.free if free == axis} for side in (left, right))
        is_matrix_form = right.has_derivative or any(n.kind == "transpose" for n in right.walk())
        if before - {""} and after and not before & after and (after != {""} or not is_matrix_form):
            return False
    return True

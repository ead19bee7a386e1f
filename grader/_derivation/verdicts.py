"""What the student is told."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.expressions import Node, Quantity
from grader._derivation.meaning.values import close, equal
from grader._derivation.proof.findings import FalseLink
from grader._derivation.text.chains import Side
from grader._i18n import _

CREDIT_FOR_WORK = 0.5
_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Verdict:
    status: Literal["passed", "failed", "review", "missing"]
    credit: float  # the share of the points, from 0 to 1
    message: str
    mistake: str | None = None


def passed() -> Verdict:
    return Verdict("passed", 1.0, _("Every link holds, and the chain leads to the claim."))


def missing() -> Verdict:
    return Verdict("missing", 0.0, _("No derivation has been written yet."))


def review(reason: str) -> Verdict:
    message = _("{reason} It is not marked wrong: your instructor will read it.", reason=reason)
    return Verdict("review", 0.0, message)


def unclear(sides: Sequence[Side]) -> Verdict:
    reason = _(
        "The checker cannot tell what this means: `{quote}`. Check its brackets and subscripts, "
        "and define any letter of your own, as in `u = 1 + x`.",
        quote=" = ".join(map(quoted, sides)),
    )
    return review(reason)


def condition(sides: Sequence[Side]) -> Verdict:
    reason = _(
        "`{quote}` is not true for all values, and the checker cannot tell a condition from a "
        "slip. If it is only a remark, put it in words.",
        quote=" = ".join(map(quoted, sides)),
    )
    return review(reason)


def quoted(side: Side) -> str:
    return side.quote if len(side.quote) <= _LONGEST_QUOTE else side.quote[:_LONGEST_QUOTE] + "…"


def false_link(link: FalseLink, evaluate: Evaluator, has_work: bool) -> Verdict:
    left, right = link.left.values, link.right.values
    gaps = [abs(a - b) if not close(a, b) else 0 for a, b in zip(left, right, strict=True)]
    point = max(range(len(gaps)), key=lambda point: 0 if math.isnan(gaps[point]) else gaps[point])
    digits = next((n for n in range(4, 9) if f"{left[point]:.{n}g}" != f"{right[point]:.{n}g}"), 4)
    facts = {
        "link": f"{quoted(link.left.side)} = {quoted(link.right.side)}",
        "left": f"{round(left[point], 9) + 0.0:.{digits}g}",
        "right": f"{round(right[point], 9) + 0.0:.{digits}g}",
    }
    if where := ", ".join(_values([link.left.node, link.right.node], evaluate, point)):
        message = _(
            "This step is false: `{link}`. At {where}, the left side is {left} and the right side "
            "is {right}.",
            where=where,
            **facts,
        )
    else:
        message = _(
            "This step is false: `{link}`. The left side is {left} and the right side is {right}.",
            **facts,
        )
    credit = CREDIT_FOR_WORK if has_work else 0.0
    if equal(left, tuple(-value for value in right)):
        message = _("{message} They differ only in sign.", message=message)
        return Verdict("failed", credit, message, "sign-slip")
    return Verdict("failed", credit, message, "false-step")


def _values(nodes: Sequence[Node], evaluate: Evaluator, point: int) -> Iterator[str]:
    """The names in a link. If it has a sum, they are listed all along the summed axis."""
    parts = [part for node in nodes for part in node.walk()]
    summed = {part.indices[0][0] for part in parts if part.kind == "total"}
    differentiated = {part.children[0] for part in parts if part.kind == "derivative"}
    shown: dict[Quantity, None] = {}
    for part in parts:
        named = part.quantity if part.kind == "name" else None
        if named and (named.parameter or part not in differentiated):
            shown[named.parameter or named] = None
    for quantity in shown:
        axis = next((axis for axis in quantity.axes if axis in summed), None)
        numbers = ", ".join(f"{value:.4g}" for value in evaluate.along(quantity, axis, point))
        yield f"{quantity.name} = [{numbers}]" if axis else f"{quantity.name} = {numbers}"


def restated() -> Verdict:
    message = _(
        "Every link is true, but the chain jumps to the claim. Differentiate the definition, and "
        "write down what you get before you simplify it."
    )
    return Verdict("failed", 0.0, message, "no-work")


def circular() -> Verdict:
    message = _(
        "The argument is circular: it equates the derivative with the claim first, and works on "
        "from there. Begin by differentiating the definition."
    )
    return Verdict("failed", 0.0, message, "circular")


def unfinished(last: Side, goal: str, has_work: bool) -> Verdict:
    message = _(
        "Every link is true, but the chain stops at `{last}`. Carry it on to `{goal}`.",
        last=quoted(last),
        goal=goal,
    )
    return Verdict("failed", CREDIT_FOR_WORK if has_work else 0.0, message, "unfinished")


def never_starts(start: str, has_work: bool) -> Verdict:
    message = _(
        "Every link is true, but none of them is about `{start}`. Write a chain that starts there.",
        start=start,
    )
    return Verdict("failed", CREDIT_FOR_WORK if has_work else 0.0, message, "no-start")


def too_long() -> Verdict:
    return review(_("The answer is too long or too deeply nested to check."))


def no_chain() -> Verdict:
    return review(_("The checker found no chain of equalities in this answer."))


def not_followed(start: str, goal: str) -> Verdict:
    reason = _(
        "Every link is true, but the checker cannot follow the argument from `{start}` to "
        "`{goal}`. Try writing it as one chain, with each step of the differentiation.",
        start=start,
        goal=goal,
    )
    return review(reason)

"""What proofreading an answer turns up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader._derivation.meaning.expressions import Quantity
from grader._derivation.proof.links import Candidates, Step
from grader._derivation.text.chains import Chain, Side


class FalseLink(NamedTuple):
    left: Step
    right: Step


@dataclass(eq=False)
class Thread:
    """A chain, with any later lines that continue it."""

    chain: Chain
    sides: list[Candidates]
    steps: list[Step]  # as far as the links hold
    last_place: int


class Redefinition(NamedTuple):
    """`h = 1 + e^(-z)` is false if h is the sigmoid, but the student may be giving h a new use."""

    link: FalseLink
    quantity: Quantity
    was_taken: bool  # the letter is the handout's own, or was already used in the old sense


@dataclass
class Findings:
    threads: list[Thread] = field(default_factory=list)
    false_link: FalseLink | None = None
    unclear: list[Sequence[Side]] = field(default_factory=list)
    redefinitions: list[Redefinition] = field(default_factory=list)
    restated: set[tuple[str, Quantity]] = field(default_factory=set)
    has_unlinked_work: bool = False  # formulas outside any chain, or an argument by cases

    def first_doubt(self) -> FalseLink | None:
        return self.redefinitions[0].link if self.redefinitions else self.false_link

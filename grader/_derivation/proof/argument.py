"""Decides whether true chains add up to a derivation."""

from collections.abc import Iterator, Sequence
from itertools import combinations, takewhile

from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.expressions import Node
from grader._derivation.meaning.problem import Problem
from grader._derivation.meaning.values import Values, equal, is_constant, product, proportional
from grader._derivation.proof.findings import Findings, Redefinition, Thread
from grader._derivation.proof.forms import Forms
from grader._derivation.text.notation import ANNOUNCING, ASSUMING

_MOST_PIECES = 9


class Argument:
    def __init__(self, problem: Problem, findings: Findings, evaluate: Evaluator) -> None:
        self._problem, self._findings, self._evaluate = problem, findings, evaluate
        self._forms = Forms(problem, evaluate)
        self.threads = [
            thread
            for thread in findings.threads
            if len(thread.steps) > 1 and not any(step.node.has_guess for step in thread.steps)
        ]
        targets = [evaluate(start) for start in problem.starts]
        self.main = [t for t in self.threads if any(equal(_value(t), v) for v in targets)]
        self._derived = {thread: list(self._derived_in(thread)) for thread in self.threads}

    def _derived_in(self, thread: Thread) -> Iterator[Node]:
        """The sides that were reached by differentiating, and not by way of the claim itself."""
        nodes = [step.node for step in thread.steps]
        first = next((place for place, node in enumerate(nodes) if node.has_derivative), None)
        if first is None:
            return
        # The chain may run backwards, from the claim to the derivative.
        yield from takewhile(lambda node: not self._forms.adds_nothing(node), nodes[:first][::-1])
        is_derived = True
        for node in nodes[first:]:
            if is_derived or node.has_derivative:
                yield node
            is_derived = node.has_derivative or (is_derived and not self._forms.adds_nothing(node))

    def _shows_work(self, threads: Sequence[Thread]) -> bool:
        defined = [self._evaluate(body) for body in self._problem.definitions]
        rewritten = [t for t in threads if any(equal(_value(t), values) for values in defined)]
        return self._forms.shows_work(
            [node for thread in threads for node in self._derived[thread]],
            [step.node for thread in rewritten for step in thread.steps],
        )

    def has_start(self) -> bool:
        return any(self._derived[thread] for thread in self.main)

    def has_own_derivative(self) -> bool:
        """Whether a function that the answer defines is differentiated: it may be ours, renamed."""
        known = {q for each in self._problem.vocabulary.meanings.values() for q in each}
        starts = (thread.steps[0] for thread in self.threads if len(thread.steps) > 2)
        return any(
            start.node.has_derivative and any(q not in known for _letter, q in start.letters)
            for start in starts
        )

    def has_work(self) -> bool:
        return self._shows_work(self.threads)

    def has_other_work(self) -> bool:
        """Whether something was derived, though along no route that we know."""
        nodes = [node for nodes in self._derived.values() for node in nodes]
        return (
            not all(map(self._forms.adds_nothing, nodes))
            or self._forms.hints_at_work(nodes)
            or any(_differentiates_a_formula(t) for t in self.threads if t not in self.main)
        )

    def is_circular(self) -> bool:
        """Whether the work is there, but was reached only from the claim."""
        return self._forms.shows_work([step.node for t in self.main for step in t.steps])

    def assumes_the_claim(self) -> bool:
        """Whether the claim is stated as a fact before the work, which may then come from it."""
        if any(map(_differentiates_a_formula, self.threads)):
            return False
        before = range(1, len(self.threads) + 1)
        early = self.threads[: sum(not self._shows_work(self.threads[:end]) for end in before)]
        claims = [thread for thread in early if thread in self.main and self._is_leap(thread)]
        if not claims:
            return False
        words = claims[0].chain.lead_in
        if max(map(words.rfind, ANNOUNCING)) > max(map(words.rfind, ASSUMING)):
            return False
        # With no words before it, the claim may be a title.
        return (
            bool(words)
            or sum(thread in self.main for thread in early) > 1
            or len(claims[0].steps) > 2
        )

    def _is_leap(self, thread: Thread) -> bool:
        nodes = self._derived[thread]
        return len(nodes) == 2 and nodes[0].is_derivative and not nodes[1].has_derivative

    def conclusions(self) -> list[Thread]:
        """The chains that reach the claim. One that only announces it beforehand does not count."""
        found = []
        for thread in self.main:
            nodes = [step.node for step in thread.steps]
            finished = [self._forms.is_finished(node) for node in nodes]
            if not any(finished) or all(finished):
                continue
            is_worked = any(
                not node.has_derivative and not self._forms.adds_nothing(node) for node in nodes
            )
            so_far = self.threads[: self.threads.index(thread) + 1]
            is_assembled = any(n.has_derivative and not n.is_derivative for n in nodes)
            if is_worked or is_assembled or (self._derived[thread] and self._shows_work(so_far)):
                found.append(thread)
        return found

    def is_joined_up(self) -> bool:
        """Whether work that was done on the side is put to use on the way to the claim."""
        for thread in self.main:
            worked = [n for n in self._derived[thread] if not self._forms.is_finished(n)]
            if not all(node.is_derivative for node in worked):
                return True
        # "So ∂L/∂w = (f - y) x" will do if the results on the side multiply out to that.
        pieces = [_value(t) for t in self.threads if self._derived[t] and t not in self.main]
        for goal in self._problem.goals:
            parts = self._forms.products.parts(goal)
            factors = [*pieces, *(part.values for part in parts if part.node.quantity)]
            factors = list(dict.fromkeys(factors))[-_MOST_PIECES:]
            targets = (self._evaluate(goal), product(part.values for part in parts))
            choices = (some for size in range(1, 5) for some in combinations(factors, size))
            if any(proportional(product(some), target) for some in choices for target in targets):
                return True
        return False

    def vindicates(self, redefinition: Redefinition) -> bool:
        """Whether a letter's new use is borne out: it is used, on the way to the right result."""
        steps = (step for thread in self.threads for step in thread.steps)
        uses = sum(any(q is redefinition.quantity for _letter, q in s.letters) for s in steps)
        whole = self._evaluate(self._problem.starts[0])
        is_whole = any(equal(_value(thread), whole) for thread in self.conclusions())
        is_setting = is_constant(redefinition.link.right.values)  # h = 0.001
        return (uses > 1 or is_setting) and (is_whole or not redefinition.was_taken)

    def shifts_meaning(self, thread: Thread) -> bool:
        """Whether the answer's letter for the mean had to be read here as one sample's."""
        start, restated = thread.steps[0], self._findings.restated
        used = {pair for other in self.threads for step in other.steps for pair in step.letters}
        for letter, quantity in start.letters - restated:
            has_own_letter = any(q is quantity and other != letter for other, q in used)
            is_whole = any(other == letter and not q.axes for other, q in restated) or (
                has_own_letter and not self._problem.vocabulary.lookup(letter)[0].axes
            )
            is_subscripted = any(
                n.quantity is quantity and any(w for _, w in n.free) for n in start.node.walk()
            )
            if is_whole and quantity.axes and not is_subscripted:
                return True
        return False


def _differentiates_a_formula(thread: Thread) -> bool:
    """As d/df log f does, and ∂L/∂f does not."""
    parts = (part for step in thread.steps for part in step.node.walk())
    return any(part.kind == "derivative" and not part.children[0].quantity for part in parts)


def _value(thread: Thread) -> Values:
    return thread.steps[0].values

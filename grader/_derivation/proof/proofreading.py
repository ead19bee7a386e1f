"""Goes through an answer chain by chain, as far as its first false link."""

from collections.abc import Sequence

from grader._derivation.meaning.evaluation import Evaluator
from grader._derivation.meaning.values import is_constant
from grader._derivation.meaning.vocabulary import Vocabulary, head_of
from grader._derivation.proof.findings import FalseLink, Findings, Redefinition, Thread
from grader._derivation.proof.links import (
    Candidates,
    is_surely_false,
    longest_true_run,
    tree_of,
)
from grader._derivation.text.chains import Chain, Side
from grader._derivation.text.grammar import Factor

_LONGEST_MENTION = 7  # tokens; a longer formula without `=` may be a step of the argument


class Proofreader:
    def __init__(
        self, chains: Sequence[Chain], vocabulary: Vocabulary, evaluate: Evaluator
    ) -> None:
        self.vocabulary, self.evaluate = vocabulary, evaluate
        self.waiting = dict(enumerate(chains))
        self.cases: list[Evaluator] = []  # one for each "at z = 0" or "if y = 1"
        self.findings = Findings()

    def read(self) -> Findings:
        while self.waiting and not self.findings.false_link:
            self._read(next(iter(self.waiting)))
        self.findings.threads.sort(key=lambda thread: thread.last_place)
        return self.findings

    def _read(self, place: int) -> None:
        chain = self.waiting.pop(place)
        if self._sets_a_value(chain):
            return
        thread, holds = self._attempt(chain, place)
        is_a_case = not holds and self._holds_in_a_case(thread)
        if not is_a_case and (not holds or any(step.node.has_guess for step in thread.steps)):
            later = self._later_definitions(chain)
            for other in later:
                if other in self.waiting and not self.findings.false_link:
                    self._read(other)
            thread, holds = self._attempt(chain, place) if later else (thread, holds)
        if is_a_case or (not holds and self._holds_in_a_case(thread)):
            self.findings.has_unlinked_work = True
            return
        if len(chain.sides) > 1 and not chain.continues:
            thread = self._defining(thread)
        is_formula = len(chain.sides) == 1 and (chain.is_equated or not chain.continues)
        if is_formula and len(thread.steps) < 2:
            self.findings.has_unlinked_work |= len(chain.sides[0].tokens) > _LONGEST_MENTION
            thread = self._thread(chain, self._candidates(chain.sides), place)
        elif len(thread.steps) < len(thread.sides):
            self._blame(thread)
        others = [other for other in self.findings.threads if other.chain is not thread.chain]
        self.findings.threads = [*others, thread]

    def _candidates(self, sides: Sequence[Side], at: Evaluator | None = None) -> list[Candidates]:
        return [Candidates(side, self.vocabulary, at or self.evaluate) for side in sides]

    def _thread(self, chain: Chain, sides: list[Candidates], place: int) -> Thread:
        return Thread(chain, sides, longest_true_run(sides) if len(sides) > 1 else [], place)

    def _attempt(self, chain: Chain, place: int) -> tuple[Thread, bool]:
        """A line that starts with `=` continues whichever chain it can, remarks notwithstanding."""
        own = self._candidates(chain.sides)
        earlier = self.findings.threads[::-1] if chain.continues else []
        earlier.sort(
            key=lambda t: t.chain.is_remark or (len(t.sides) == 1 and t.chain.words_after > 0)
        )
        attempts = []
        for other in earlier[:6]:
            attempts.append(self._thread(other.chain, other.sides + own, place))
            if len(attempts[-1].steps) > len(other.sides):
                attempts.reverse()
                break
        thread = attempts[0] if attempts else self._thread(chain, own, place)
        return thread, len(thread.steps) == len(thread.sides) or len(thread.sides) == 1

    def _holds_in_a_case(self, thread: Thread) -> bool:
        sides = [candidates.side for candidates in thread.sides]
        runs = (longest_true_run(self._candidates(sides, case)) for case in self.cases)
        return any(len(run) == len(sides) for run in runs)

    def _blame(self, thread: Thread) -> None:
        steps = thread.steps
        right = thread.sides[len(steps)]
        if not steps or not (likeliest := right.first()):
            self.findings.unclear.append([right.side])
        elif is_surely_false(steps[-1], right, self.evaluate) and not self.findings.unclear:
            self.findings.false_link = FalseLink(steps[-1], likeliest)
        else:
            self.findings.unclear.append([steps[-1].side, right.side])

    def _sets_a_value(self, chain: Chain) -> bool:
        """`i = 1, ..., m`, `x_0 = 1`, `z = 0` and the update `w = w - α ∇J` claim nothing."""
        head = _head(chain)
        if not head or len(head) > 1:
            return False
        letter, value = head[0].text, chain.sides[1].tokens
        meaning = next(iter(self.vocabulary.meanings.get(letter, ())), None)
        if meaning is None:
            return letter in (*self.vocabulary.axes, "k") and value[0].kind == "NUMBER"
        if meaning.body and meaning not in self.vocabulary.variables:
            return False
        is_update = value[0].text == letter and any(token.kind == "MINUS" for token in value[:4])
        if head[0].subscript == "0" or (is_update and meaning in self.vocabulary.variables):
            return True
        step = self._candidates(chain.sides[1:])[0].first()
        is_own_letter = meaning.name == letter or meaning in self.vocabulary.variables
        if len(chain.sides) == 2 and is_own_letter and step and is_constant(step.values):
            self.cases = [*self.cases[-2:], self.evaluate.assuming(meaning, step.values[0])]
            return True
        return False

    def _later_definitions(self, chain: Chain) -> list[int]:
        """For "... = -u'/u², where u = 1 + e^(-z)"."""
        letters = {token.text for side in chain.sides for token in side.tokens}
        letters -= {head[0].text} if (head := _head(chain)) else set()
        found: dict[str, int] = {}
        for nearness, (place, other) in enumerate(self.waiting.items()):
            self.evaluate.budget.spend()
            letter = other.sides[0].tokens[0].text
            is_in_reach = nearness < 3 or letter not in self.vocabulary.meanings
            if letter in letters and is_in_reach and _head(other):
                found.setdefault(letter, place)
        return list(found.values())[:4]

    def _defining(self, thread: Thread) -> Thread:
        """Learns the name at the head of a chain, unless it is known and the chain restates it."""
        chain, sides = thread.chain, [candidates.side for candidates in thread.sides]
        head = _head(chain)
        if head and len(thread.steps) > 1 and not thread.steps[0].node.has_guess:
            self.findings.restated |= {p for p in thread.steps[0].letters if p[0] == head[0].text}
            return thread
        last = head_of(tree_of(sides[-1]))
        if last and self._is_new(last) and not (head and self._is_new(head)):
            head, body = last, thread.sides[:-1]  # 1 + e^(-z) = u
        elif head and (self._is_new(head) or self._may_redefine(head[0].text, thread)):
            body = thread.sides[1:]
        else:
            return thread
        run = longest_true_run(body)
        if not run or any(letter == self.vocabulary.key(head[0]) for letter, _ in run[0].letters):
            return thread
        quantity = self.vocabulary.define(head, run[0].node)
        if not self._is_new(head):
            old = thread.steps[0]
            used = {pair for t in self.findings.threads for s in t.steps[:1] for pair in s.letters}
            was_taken = any(q.name == head[0].text == letter for letter, q in old.letters)
            was_taken |= bool(old.letters & used & self.findings.restated)
            self.findings.redefinitions.append(
                Redefinition(FalseLink(old, run[0]), quantity, was_taken)
            )
        self.vocabulary = self.vocabulary.with_meanings(quantity.name, quantity)
        return self._thread(chain, self._candidates(sides), thread.last_place)

    def _is_new(self, head: Sequence[Factor]) -> bool:
        key = self.vocabulary.key(head[0])
        is_reserved = key in self.vocabulary.phrases or (key == "e" and not head[0].subscript)
        return not is_reserved and not self.vocabulary.meanings.get(key)

    def _may_redefine(self, letter: str, thread: Thread) -> bool:
        if not thread.steps or letter not in self.vocabulary.meanings:
            return False
        meaning = self.vocabulary.meanings[letter][0]
        is_variable = not meaning.body or meaning in self.vocabulary.variables
        if is_variable and meaning.name == letter:
            return False
        return is_surely_false(thread.steps[0], thread.sides[1], self.evaluate)


def _head(chain: Chain) -> tuple[Factor, ...] | None:
    is_equation = len(chain.sides) > 1 and not chain.continues
    return head_of(tree_of(chain.sides[0])) if is_equation else None

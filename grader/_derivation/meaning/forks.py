"""Notation is ambiguous: `g(1 - g)` is a product, `g(-z)` is a call, and `1/f(1 - f)` is either
of two things. A reader asks at each such fork, and is run again with other answers."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from grader._derivation.limits import MOST_READINGS, Unclear

Option = TypeVar("Option")
Choose = Callable[[Hashable, int], int]


class Forks:
    """The same question gets the same answer throughout a reading. Option 0 is the likeliest."""

    def __init__(self, answers: dict[Hashable, int]) -> None:
        self.answers = answers
        self.met: dict[Hashable, int] = {}

    def choose(self, question: Hashable, options: int) -> int:
        if options == 0:
            raise Unclear
        self.met.setdefault(question, options)
        return min(self.answers.get(question, 0), options - 1)

    def pick(self, question: Hashable, options: Sequence[Option]) -> Option:
        return options[self.choose(question, len(options))]

    def departures(self) -> Iterator["Forks"]:
        """Those that differ from this at one more fork, after the last where it already does."""
        met = list(self.met.items())
        settled = max((n for n, (fork, _) in enumerate(met, 1) if fork in self.answers), default=0)
        for question, options in met[settled:]:
            yield from (Forks({**self.answers, question: option}) for option in range(1, options))


def explore(read: Callable[[Forks], Option]) -> Iterator[Option]:
    """What `read` gives, first where it departs from the likeliest at the fewest forks."""
    waiting = deque([Forks({})])
    for _attempt in range(MOST_READINGS):
        if waiting:
            forks = waiting.popleft()
            with suppress(Unclear):
                yield read(forks)
            waiting.extend(forks.departures())

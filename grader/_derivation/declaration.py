"""How an instructor declares a derivation. Nothing is parsed until an answer is judged."""

from collections.abc import Mapping, Sequence


class Derivation:
    """A derivative for the student to work out, in the notation that students may use.

    `symbols` gives each free symbol the range that it is tested in: `{"z": (-3, 3)}`. Subscripts
    declare indices, of which the first runs over the samples: `{"x_ij": (0.5, 2)}`. An index in
    place of a range makes the symbol its count: `{"m": "i"}`.

    `definitions` are equations, each using only what comes before it. The answer must lead from
    `start` to `goal`; give several of each if more than one form will do.

    `work` lists the routes that count as real work. A route is a product, or a tuple of products,
    that must appear on the way, in any spelling and with any other factors beside it. A
    derivative or a number in it must be written as such.

    `also` lists other letters for a name, separated by spaces: `{"g": "σ s"}`.

    `optional` lists symbols that an answer may leave out, such as a bias. They are then zero.
    """

    def __init__(
        self,
        *,
        symbols: Mapping[str, tuple[float, float] | str],
        definitions: Sequence[str] = (),
        start: str | Sequence[str],
        goal: str | Sequence[str],
        work: Sequence[str | Sequence[str]],
        also: Mapping[str, str] | None = None,
        optional: Sequence[str] = (),
    ) -> None:
        self._symbols = dict(symbols)
        self._definitions = _several(definitions)
        self._starts = _several(start)
        self._goals = _several(goal)
        self._routes = tuple(map(_several, [work] if isinstance(work, str) else work))
        self._also = dict(also or {})
        self._optional = _several(optional)


def _several(texts: str | Sequence[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)

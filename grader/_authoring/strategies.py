"""Hypothesis strategies for data sets: draw a shape and a generator, then fill the arrays."""

from contextvars import ContextVar

import numpy as np
from hypothesis import strategies as st

# Hypothesis favours small integers, so without the run's seed every run would share data sets.
run_seed: ContextVar[int] = ContextVar("run_seed", default=0)


def generators() -> st.SearchStrategy[np.random.Generator]:
    """Seeded NumPy generators. Round what you draw, so that a failing case is easy to read."""
    return st.integers(0, 2**32 - 1).map(lambda n: np.random.default_rng([run_seed.get(), n]))


def sizes(count: int, low: int = 2, high: int = 8) -> st.SearchStrategy[tuple[int, ...]]:
    """`count` different sizes from `low` to `high`. Equal sizes would hide a mixed-up axis."""
    if high - low + 1 < count:
        raise ValueError(f"there are no {count} different sizes from {low} to {high}")

    def pick(positions: tuple[int, ...]) -> tuple[int, ...]:
        unused = list(range(low, high + 1))
        return tuple(unused.pop(position) for position in positions)

    return st.tuples(*(st.integers(0, high - low - taken) for taken in range(count))).map(pick)

"""How alike two results are, whatever their style."""

import math
from typing import Any

import numpy as np

from grader._authoring.forms import Failure, as_numbers, conform, leaves

# Wide enough for an epsilon in a logarithm, so a mistake is recognised in any style.
ALIKE = 2e-3


def paired(value: Any, other: Any) -> list[tuple[Any, Any]] | None:
    """Their parts side by side, numbers as float arrays; None if their forms differ."""
    if value is None or other is None:
        return [] if value is other else None
    try:
        pairs = zip(leaves(conform(value, like=other, subject="")), leaves(other), strict=True)
        return [(_floats(mine), _floats(theirs)) for mine, theirs in pairs]
    except (Failure, ValueError):
        return None


def distance(value: Any, other: Any) -> float:
    """The largest difference, absolute for small numbers and relative for large. nan equals nan."""
    pairs = paired(value, other)
    if pairs is None:
        return math.inf
    return max((_distance(mine, theirs) for mine, theirs in pairs), default=0.0)


def alike(value: Any, other: Any) -> bool:
    return distance(value, other) <= ALIKE


def is_finite(value: Any) -> bool:
    numbers = (as_numbers(leaf) for leaf in leaves(value))
    return all(part is None or np.isfinite(part).all() for part in numbers)


def _floats(leaf: Any) -> Any:
    numbers = as_numbers(leaf)
    return leaf if numbers is None else numbers.astype(float)


def _distance(mine: Any, theirs: Any) -> float:
    if not (isinstance(theirs, np.ndarray) and theirs.dtype.kind == "f"):
        return 0.0 if np.array_equal(mine, theirs) else math.inf
    with np.errstate(all="ignore"):
        gaps = np.nan_to_num(np.abs(mine - theirs) / (1 + np.abs(theirs)), nan=math.inf)
    same = (mine == theirs) | (np.isnan(mine) & np.isnan(theirs))
    return float(np.max(np.where(same, 0.0, gaps), initial=0.0))

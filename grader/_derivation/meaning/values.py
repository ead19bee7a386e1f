"""Compares expressions by their values at a few points."""

import math
from collections.abc import Iterable

Values = tuple[float, ...]  # one for each point; nan where the expression is undefined

POINTS = 5
_FEWEST_POINTS = 2
_TOLERANCE = 1e-5  # far above the error of a central difference, and far below that of any slip


def is_defined(values: Values) -> bool:
    return sum(map(math.isfinite, values)) >= _FEWEST_POINTS


def close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=1e-8)


def equal(left: Values, right: Values) -> bool:
    agreements = 0
    for a, b in zip(left, right, strict=True):
        if close(a, b):
            agreements += 1
        elif not math.isnan(a + b):
            return False
    return agreements >= _FEWEST_POINTS


def is_zero(values: Values) -> bool:
    return equal(values, (0.0,) * POINTS)


def is_constant(values: Values) -> bool:
    first = next(filter(math.isfinite, values), math.nan)
    return equal(values, (first,) * POINTS)


def inverse(values: Values) -> Values:
    return tuple(1 / value if value else math.nan for value in values)


def product(factors: Iterable[Values]) -> Values:
    return tuple(map(math.prod, zip((1.0,) * POINTS, *factors, strict=True)))


def proportional(left: Values, right: Values) -> bool:
    ratio = tuple([a / b if b else math.nan for a, b in zip(left, right, strict=True)])
    return is_constant(ratio) and not is_zero(ratio)

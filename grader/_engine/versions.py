"""The versions of everything that could change a score."""

import platform
from functools import cache
from importlib.metadata import version

_DISTRIBUTIONS = ("propgrade", "hypothesis", "numpy", "scipy", "scikit-learn", "matplotlib")


def versions() -> dict[str, str]:
    return dict(_versions())


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _DISTRIBUTIONS}

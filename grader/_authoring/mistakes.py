"""A known mistake is a short wrong implementation plus a hint."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    function: str
    hint: str
    implementation: Callable[..., Any]


def mistake(
    function: str, *, hint: str, id: str | None = None
) -> Callable[[Callable[..., Any]], Mistake]:
    """Declare a wrong version of `function`. The id defaults to its name, with hyphens.

    Several versions may share an id: they are ways to make the same mistake.
    """

    def declare(implementation: Callable[..., Any]) -> Mistake:
        name = id or implementation.__name__.replace("_", "-")
        return Mistake(name, function, hint, implementation)

    return declare

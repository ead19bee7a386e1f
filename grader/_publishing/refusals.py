"""The refusals that the publishing commands share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from grader._errors import UsageError
from grader._i18n import _

if TYPE_CHECKING:
    from grader._authoring.assignment import Assignment


@contextmanager
def writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(
            _(
                "{path} cannot be written ({reason}); choose another place.",
                path=target,
                reason=error.strerror or error,
            )
        ) from None


def refuse_kit(assignment: Assignment) -> None:
    if assignment.is_kit:
        raise UsageError(
            _("That is a student kit, which has no solutions; name the assignment's own folder.")
        )

"""What a check demands of a result. Messages go through the assignment's catalogue."""

from typing import Any

import numpy as np

from grader._authoring.forms import Failure, conform, leaves
from grader._i18n import _

__all__ = ["close", "equal", "that"]


class Raised(Exception):
    """The student's function raised an exception; `kind` is the name of its class."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


def that(
    condition: object,
    message: str,
    /,
    *,
    mistake: str | None = None,
    expected: object = None,
    actual: object = None,
    **values: object,
) -> None:
    """Fail unless `condition` holds (everywhere, for an array). `values` fill in the message.

    `mistake` names a declared mistake whose outputs vary too much to be matched.
    """
    if not np.all(np.asarray(condition)):
        raise Failure(_(message, **values), expected=expected, actual=actual, mistake=mistake)


def close(
    actual: Any, expected: Any, *, rtol: float = 1e-5, atol: float = 1e-8, what: str | None = None
) -> None:
    """Fail unless the numbers, arrays or tuples of them agree. `what` names the quantity."""
    subject = _(what) if what else _("The result")
    actual = conform(actual, like=expected, subject=subject)
    for position, (got, wanted) in enumerate(zip(leaves(actual), leaves(expected), strict=True)):
        difference = _first_difference(got, wanted, rtol, atol)
        if difference is None:
            continue
        index, got_there, wanted_there = difference
        if isinstance(expected, tuple):
            subject = _("{subject} (item {number})", subject=subject, number=position + 1)
        if index:
            subject = _("{subject} at {index}", subject=subject, index=list(index))
        message = _(
            "{subject} is {actual}, but should be {expected}.",
            subject=subject,
            actual=got_there,
            expected=wanted_there,
        )
        raise Failure(message, expected=expected, actual=actual)


def equal(actual: Any, expected: Any, *, what: str | None = None) -> None:
    """Like `close`, with no tolerance: for labels, counts, truth values and text."""
    close(actual, expected, rtol=0, atol=0, what=what)


def _first_difference(
    got: Any, wanted: Any, rtol: float, atol: float
) -> tuple[tuple[int, ...], str, str] | None:
    got, wanted = np.asarray(got), np.asarray(wanted)
    if wanted.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            near = np.abs(np.subtract(got, wanted, dtype=float)) <= atol + rtol * np.abs(wanted)
        agrees = (near & np.isfinite(wanted)) | (got == wanted)
    else:
        agrees = np.asarray(got == wanted)
    if agrees.all():
        return None
    index = tuple(int(i) for i in np.argwhere(~agrees)[0])
    return index, *_told_apart(np.asarray(got[index]).item(), np.asarray(wanted[index]).item())


def _told_apart(got: object, wanted: object) -> tuple[str, str]:
    if isinstance(got, float) and isinstance(wanted, float) and f"{got:.6g}" != f"{wanted:.6g}":
        return f"{got:.6g}", f"{wanted:.6g}"
    return repr(got), repr(wanted)

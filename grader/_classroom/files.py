"""Files in the batch's folder are replaced whole, so a killed run never leaves half of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from grader._errors import UsageError
from grader._i18n import _


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(".draft")  # one writer holds the folder's lock
    try:
        path.parent.mkdir(exist_ok=True)
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise UsageError(
            _(
                "{file} cannot be written ({reason}); if it is open in another program, close it "
                "and run the command again.",
                file=path,
                reason=error.strerror,
            )
        ) from None

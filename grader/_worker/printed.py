"""What student code has for standard output."""

import io
from typing import Any

from grader._worker import MAX_TEXT


class Printed(io.TextIOBase):
    """Counts what is printed, and keeps only the start."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.start = ""
        self.characters = 0
        self.buffer = self

    def write(self, text: str) -> int:
        self.characters += len(text)
        if len(self.start) < MAX_TEXT and isinstance(text, str):
            self.start += text[: MAX_TEXT - len(self.start)]
        return len(text)

    # Scripts written on Windows often wrap, reopen or reconfigure their output.

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def detach(self) -> Any:
        return self

    def reconfigure(self, **options: object) -> None:
        pass

    def close(self) -> None:
        """Stay open: student code that closes its output must not break later calls."""

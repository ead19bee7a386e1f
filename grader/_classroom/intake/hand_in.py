"""What one student handed in: first as a list of files, then with their contents."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime

from grader._classroom.intake.entries import READ_ERRORS, Listing, within_limits
from grader._i18n import _


@dataclass(frozen=True)
class Parcel:
    """All that a grading process gets of a student, so it needs no shared file system."""

    student: str
    files: dict[str, tuple[bytes, int]]  # the content and the attempt, oldest first
    notes: tuple[str, ...] = ()
    problem: str = ""  # why the files could not be read

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(b"unread" if self.problem else b"")
        for path, (content, attempt) in self.files.items():
            digest.update(f"{path}\0{attempt}\0{len(content)}\0".encode())
            digest.update(content)
        return digest.hexdigest()


@dataclass(slots=True)
class HandIn:
    student: str
    name: str = ""
    files: Listing = field(default_factory=dict)  # under their original names, oldest first
    submitted: datetime | None = None
    marked_late: bool = False
    attempts: int = 1

    def load(self) -> Parcel:
        entries, notes = within_limits(self.files)
        if self.attempts > 1:
            several = _(
                "There are {count} attempts; later files take the place of earlier ones.",
                count=self.attempts,
            )
            notes.append(several)
        files = {}
        for path, entry in entries.items():
            try:
                files[path] = entry.read(), entry.attempt
            except READ_ERRORS as error:
                problem = _(
                    "{file} cannot be read ({reason}); download it again.",
                    file=path,
                    reason=getattr(error, "strerror", None) or error,
                )
                return Parcel(self.student, {}, problem=problem)
        return Parcel(self.student, files, tuple(notes))

"""What the gradebook stores. Renaming or removing a field here changes its format."""

import hashlib
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from grader._classroom.lateness import LatePolicy
from grader._classroom.matching import Person

Status = Literal["graded", "review", "unreadable", "missing", "grader-error"]


class Paper(Struct, frozen=True):
    """As much of an assignment as is needed without running it."""

    name: str
    title: str
    points: dict[str, float]  # of the exercises that are graded
    fingerprint: str
    versions: dict[str, str]


class Settings(Struct, frozen=True):
    seed: int
    assignment: str | None = None  # a bundled name, or an absolute path
    paper: Paper | None = None
    language: str | None = None
    roster: tuple[Person, ...] = ()
    late: LatePolicy = LatePolicy()

    @property
    def conditions(self) -> str:
        """Changes whenever a result would have to be made again."""
        facts = msgspec.json.encode((self.paper, self.seed, self.language), order="sorted")
        return hashlib.sha256(facts).hexdigest()


class Receipt(Struct, frozen=True, kw_only=True):
    """What a student handed in, and under which conditions it is to be graded."""

    student: str
    name: str
    source: str
    platform: str
    digest: str  # empty if there was only an empty folder
    conditions: str
    submitted: datetime | None
    marked_late: bool


class Outcome(Struct, frozen=True, kw_only=True):
    """What the grader made of those files, before any override or penalty."""

    student: str
    digest: str
    conditions: str
    status: Status
    notes: str  # a line each: why this file was chosen, or why there is no report
    report: str | None = None  # the JSON report
    figures: str | None = None  # JSON too: the images of each check that has any


class Override(Struct, frozen=True, kw_only=True):
    student: str
    exercise: str
    points: float | None  # None gives the exercise back to the grader
    why: str
    who: str
    made: datetime
    digest: str  # of the student's files at that time

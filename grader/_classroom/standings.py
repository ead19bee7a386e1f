"""Each student's grade: the grader's result, with the roster, overrides and late policy applied."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from grader._classroom.gradebook import Gradebook
from grader._classroom.lateness import Extension
from grader._classroom.matching import Matches, Person, match
from grader._classroom.records import Outcome, Override, Receipt, Settings, Status
from grader._i18n import _
from grader._report.json_report import from_json
from grader._result import Result


@dataclass(slots=True)
class Standing:
    student: str
    name: str = ""
    other_ids: tuple[str, ...] = ()  # from the roster
    receipt: Receipt | None = None
    is_unknown: bool = False  # there is a roster, and the student is not on it
    perhaps: tuple[str, ...] = ()  # for a missing student, the unknown ones who may be the same
    is_stray: bool = False  # an unreadable loose file, such as a report beside a notebook
    extension: Extension | None = None
    overrides: dict[str, Override] = field(default_factory=dict)  # in force, by exercise
    status: Status = "missing"
    points: dict[str, float] = field(default_factory=dict)  # by exercise, before the penalty
    days_late: int = 0
    penalty: float = 0
    score: float | None = None
    max_score: float = 0
    is_outdated: bool = False  # graded from another source, under other conditions
    notes: tuple[str, ...] = ()

    @property
    def person(self) -> Person:
        return Person((self.student, *self.other_ids), self.name)

    @property
    def digest(self) -> str:
        return self.receipt.digest if self.receipt else ""

    @property
    def is_late(self) -> bool:
        return bool(self.days_late or (self.receipt and self.receipt.marked_late))

    @property
    def stale_overrides(self) -> list[Override]:
        return [item for item in self.overrides.values() if item.digest != self.digest]


class Register:
    """The class list. A whole result is large, so only one is held at a time."""

    def __init__(self, gradebook: Gradebook) -> None:
        self._gradebook = gradebook
        self.settings = settings = gradebook.settings()
        assert settings.paper
        self.paper = settings.paper
        self.standings = _enrol(gradebook.receipts(), settings.roster, gradebook.unreadable())
        self.history = gradebook.overrides()
        in_force: dict[str, dict[str, Override]] = defaultdict(dict)
        for override in self.history:
            in_force[override.student].pop(override.exercise, None)
            if override.points is not None and override.exercise in self.paper.points:
                in_force[override.student][override.exercise] = override
        for standing in self.standings:
            standing.overrides = in_force.get(standing.student, {})
        extensions = settings.late.extensions
        granted = find_in(self.standings, [extension.person for extension in extensions]).partners
        for at, other in granted.items():
            self.standings[at].extension = extensions[other]
        self.unused_extensions = [
            e for at, e in enumerate(extensions) if at not in granted.values()
        ]

    def settle(self) -> Iterator[tuple[Standing, Outcome | None, Result | None]]:
        """Work out each standing's points in turn."""
        conditions = self.settings.conditions
        for standing in self.standings:
            outcome = self._gradebook.outcome(standing.student)
            result = from_json(outcome.report) if outcome and outcome.report else None
            standing.is_outdated = bool(outcome and outcome.conditions != conditions)
            _settle(standing, outcome, result, self.settings)
            yield standing, outcome, result


def find_in(standings: Sequence[Standing], people: Sequence[Person]) -> Matches:
    strays = {at for at, standing in enumerate(standings) if standing.is_stray}
    return match([standing.person for standing in standings], people, last=strays)


def _enrol(
    receipts: list[Receipt], roster: Sequence[Person], unreadable: Collection[str] = ()
) -> list[Standing]:
    standings = [Standing(r.student, r.name, receipt=r, is_unknown=bool(roster)) for r in receipts]
    for standing, receipt in zip(standings, receipts, strict=True):
        standing.is_stray = not receipt.platform and receipt.student in unreadable
    matches = find_in(standings, roster)
    for at, other in matches.partners.items():
        standing, listed = standings[at], roster[other]
        standing.name = listed.name or standing.name
        standing.other_ids, standing.is_unknown = listed.ids, False
    taken, found = {s.student.casefold() for s in standings}, set(matches.partners.values())
    for at, listed in enumerate(roster):
        if at not in found:
            student = listed.label(matches.column)
            while student.casefold() in taken:  # someone else has this id on the platform
                student += "*"
            taken.add(student.casefold())
            perhaps = tuple(receipts[own].student for own in sorted(matches.doubts.get(at, ())))
            standings.append(Standing(student, listed.name, listed.ids, perhaps=perhaps))
    return sorted(standings, key=lambda standing: _natural(standing.student))


def _natural(student: str) -> tuple[int, str]:
    return (len(student), student) if student.isdigit() else (1 << 30, student.casefold())


def _settle(
    standing: Standing, outcome: Outcome | None, result: Result | None, settings: Settings
) -> None:
    assert settings.paper
    if outcome:
        standing.status, standing.notes = outcome.status, tuple(outcome.notes.splitlines())
    elif standing.digest:
        standing.status = "grader-error"
        standing.notes = (_("Grading was stopped before this was graded; run it again."),)
    elif standing.perhaps:
        standing.notes = (_("It is not clear which submission is this student's."),)
    else:
        standing.notes = (_("Nothing was handed in."),)
    worth = {e.id: e.max_score for e in result.exercises} if result else settings.paper.points
    standing.max_score = sum(worth.values())
    standing.points = {e.id: e.score for e in result.exercises} if result else {}
    for exercise, override in standing.overrides.items():
        if exercise in worth and override.points is not None:
            standing.points[exercise] = min(override.points, worth[exercise])
    if standing.receipt:
        standing.days_late = settings.late.days_late(standing.receipt.submitted, standing.extension)
    if standing.points.keys() != worth.keys():
        return  # without a result, a score needs an override of every exercise
    open_exercises = (
        [e for e in result.exercises if e.id not in standing.overrides] if result else []
    )
    is_waiting = any(check.status == "review" for e in open_exercises for check in e.checks)
    standing.status = "review" if is_waiting else "graded"
    earned = sum(standing.points.values())
    standing.penalty = settings.late.penalty(standing.days_late, earned, standing.max_score)
    standing.score = round(earned - standing.penalty, 6)

"""What the class as a whole got right and wrong, gathered one result at a time."""

from dataclasses import dataclass, field

from grader._classroom.standings import Standing
from grader._result import CheckResult, ExerciseResult, Result


@dataclass
class CheckTally:
    function: str | None
    title: str
    passed: int = 0
    judged: int = 0  # a check that awaits review is neither passed nor failed

    @property
    def percent(self) -> float:
        return 100 * self.passed / (self.judged or 1)


@dataclass
class ExerciseTally:
    title: str
    max_score: float
    total: float = 0
    count: int = 0
    checks: dict[str, CheckTally] = field(default_factory=dict)


@dataclass
class MistakeTally:
    id: str
    subject: str  # the function, or the exercise of a derivation
    hint: str
    students: dict[str, Standing] = field(default_factory=dict)


@dataclass(frozen=True)
class ReviewItem:
    standing: Standing
    exercise: str
    max_score: float
    message: str
    answer: str


class Overview:
    def __init__(self) -> None:
        self.exercises: dict[str, ExerciseTally] = {}
        self.queue: list[ReviewItem] = []
        self.isolation: set[str] = set()
        self._mistakes: dict[tuple[str, str], MistakeTally] = {}

    @property
    def mistakes(self) -> list[MistakeTally]:
        return sorted(self._mistakes.values(), key=lambda mistake: -len(mistake.students))

    def add(self, standing: Standing, result: Result) -> None:
        self.isolation.add(result.isolation.description)
        for exercise in result.exercises:
            tally = self.exercises.setdefault(
                exercise.id, ExerciseTally(exercise.title, exercise.max_score)
            )
            tally.total += standing.points[exercise.id]
            tally.count += 1
            for check in exercise.checks:
                counts = tally.checks.setdefault(check.id, CheckTally(check.function, check.title))
                counts.passed += check.status == "passed"
                counts.judged += check.status != "review"
                self._note(standing, exercise, check)

    def _note(self, standing: Standing, exercise: ExerciseResult, check: CheckResult) -> None:
        if check.status == "review":
            if exercise.id not in standing.overrides:
                answer = check.answer or ""
                item = ReviewItem(standing, exercise.id, exercise.max_score, check.message, answer)
                self.queue.append(item)
        elif check.mistake and check.status != "passed" and check.mistake != "stub":
            subject = check.function or exercise.id
            mistake = self._mistakes.setdefault(
                (subject, check.mistake), MistakeTally(check.mistake, subject, check.hint or "")
            )
            mistake.students[standing.student] = standing

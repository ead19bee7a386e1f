"""All the checks of one function, run once through one caller."""

from dataclasses import dataclass

from grader._authoring.exercise import Check
from grader._engine.caller import Caller
from grader._engine.recording import AnswerKey
from grader._engine.trial import NotRecorded, Trial, run_trial


@dataclass
class CheckRun:
    check: Check
    shown: Trial  # the trial that failed, or else the first
    stand_ins: tuple[str, ...] = ()
    changing: Trial | None = None  # the first in which the function changed an argument
    warning: str | None = None


@dataclass(frozen=True)
class Attempt:
    caller: Caller
    runs: list[CheckRun]
    not_recorded: list[Check]

    @property
    def forbidden(self) -> str | None:
        broken = (run.shown.broke for run in self.runs if run.shown.broke)
        return next((outcome.forbidden for outcome in broken if outcome.forbidden), None)

    @property
    def failed(self) -> list[CheckRun]:
        return [run for run in self.runs if not run.shown.passed]

    @property
    def flawless(self) -> bool:
        return not self.failed and not any(run.changing for run in self.runs)

    @property
    def helped(self) -> bool:
        return any(run.stand_ins for run in self.runs)

    @property
    def was_stopped(self) -> bool:
        return any(run.shown.broke and run.shown.broke.stopped for run in self.runs)

    @property
    def merit(self) -> tuple[float, bool, int]:
        """Points first; then a wrong value beats an exception, since it can be diagnosed."""
        points = sum(run.check.points for run in self.runs if run.shown.passed)
        broken = sum(run.shown.broke is not None for run in self.runs)
        return 0 if self.forbidden else points, self.flawless, -broken

    @property
    def leans_on_stand_ins(self) -> bool:
        """Did it hand its own job to a stand-in?

        Returning a stand-in's result is fair only if the arguments were worked on first, and
        with such effect that every check passes.
        """
        passed_on, handed_over = self.caller.passed_on, self.caller.handed_over
        mostly = 2 * passed_on > sum(map(bool, self.caller.asked.values()))
        return mostly and (bool(self.failed) or handed_over == passed_on)


def attempt_checks(key: AnswerKey, caller: Caller) -> Attempt:
    attempt = Attempt(caller, [], [])
    for check in key.assignment.checks_of(key.function):
        try:
            attempt.runs.append(run_check(check, key, caller))
        except NotRecorded:
            attempt.not_recorded.append(check)
    return attempt


def run_check(check: Check, key: AnswerKey, caller: Caller) -> CheckRun:
    run: CheckRun | None = None
    asked: set[str] = set()
    for case in key.recording.cases.get(check.id, ()):
        trial = run_trial(check, case, key, caller.responder(check))
        run = run or CheckRun(check, trial)
        for arguments, outcome in trial.calls:
            asked |= caller.asked[arguments]
            run.warning = run.warning or outcome.warning
            if outcome.changed and not run.changing and not _expected_change(key, arguments):
                run.changing = trial
        if not trial.passed:
            run.shown = trial
            break
    if run is None:
        raise NotRecorded
    run.stand_ins = tuple(s.name for s in caller.stand_ins if s.name in asked)
    return run


def _expected_change(key: AnswerKey, arguments: bytes) -> bool:
    answer = key.expected(arguments)
    return bool(answer and answer.changed)

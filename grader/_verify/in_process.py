"""Tries the instructor's own wrong versions of a function here, which is faster than a kernel."""

from typing import Any

from grader._authoring.exercise import Function
from grader._engine.attempt import run_check
from grader._engine.caller import Bench, Caller
from grader._engine.examiner import Examiner
from grader._engine.library import Library
from grader._engine.subject import LocalSubject
from grader._engine.timekeeper import Timekeeper
from grader._engine.verdicts import judge_function
from grader._result import CheckResult


def losses(library: Library, function: Function, implementation: Any) -> list[CheckResult]:
    """The checks that do not pass, as a student's report would give them."""
    bench = _bench(library, {function.name: implementation})
    examination = Examiner(library, bench).examine(function)
    return [r for r in judge_function(examination, library, bench, None) if r.status != "passed"]


def is_caught(library: Library, function: Function, namespace: dict[str, Any]) -> bool:
    caller = Caller(_bench(library, namespace), function, function.name)
    key = library.key(function)
    runs = (run_check(check, key, caller) for check in library.assignment.checks_of(function))
    return any(not run.shown.passed or run.changing for run in runs)


def _bench(library: Library, namespace: dict[str, Any]) -> Bench:
    subject = LocalSubject(namespace, library.assignment.forbidden)
    return Bench(subject, library.assignment.limits, Timekeeper(()), reference=None, figures=False)

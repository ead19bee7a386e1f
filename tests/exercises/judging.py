"""Runs a bundled assignment's checks on one function, in this process, with no kernel to start."""

from functools import cache

from grader._authoring.assignment import load_assignment
from grader._engine.caller import Bench
from grader._engine.examiner import Examiner
from grader._engine.library import Library
from grader._engine.subject import LocalSubject
from grader._engine.timekeeper import Timekeeper
from grader._engine.verdicts import judge_function


@cache
def library(assignment, seed=0):
    return Library(load_assignment(assignment), seed)


def judged(assignment, name, code, seed=0):
    """The results of the checks of the function `name`, when `code` is the answer."""
    keys = library(assignment, seed)
    function = next(f for f in keys.assignment.functions if f.name == name)
    bench = Bench(
        LocalSubject({name: code}), keys.assignment.limits, Timekeeper([name]), None, False
    )
    return judge_function(Examiner(keys, bench).examine(function), keys, bench, None)


def failures(results):
    return [result for result in results if result.status != "passed"]

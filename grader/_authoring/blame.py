"""Turns a fault in an assignment's code into a sentence with its file and line."""

import re
import traceback
from collections.abc import Callable
from pathlib import Path

from grader._errors import AssignmentError
from grader._i18n import _

PACKAGE_PREFIX = "_propgrade_"  # of the modules that an assignment's files are imported as


def fault_at(where: str, problem: str) -> AssignmentError:
    return AssignmentError(
        _(
            "The assignment has a mistake at {where}, which its author must fix: {problem}",
            where=where,
            problem=" ".join(problem.split()),
        )
    )


def fault_from(error: BaseException, otherwise: str | Path) -> AssignmentError:
    """Blame the innermost line of the assignment that `error` passed through."""
    where, problem = str(otherwise), str(error)
    for frame, line in traceback.walk_tb(error.__traceback__):
        if str(frame.f_globals.get("__name__")).startswith(PACKAGE_PREFIX):
            where = file_and_line(frame.f_code.co_filename, line)
    problem = re.sub(rf"{PACKAGE_PREFIX}\d+\.", "", problem)
    if isinstance(error, SyntaxError) and error.filename:
        where, problem = file_and_line(error.filename, error.lineno), error.msg
    return fault_at(where, f"{type(error).__name__}: {problem}")


def location(function: Callable[..., object]) -> str:
    code = getattr(function, "__code__", None)
    return file_and_line(code.co_filename, code.co_firstlineno) if code else repr(function)


def file_and_line(file: str | Path, line: int | None) -> str:
    return _("{file}, line {line}", file=file, line=line)

"""A running submission: its statements one by one, then calls, with a restart after any death."""

import shutil
from collections.abc import Callable, Collection
from typing import TypeVar

from grader._limits import MEGABYTE
from grader._runner.kernel import Environment, Kernel, KernelEnded
from grader._runner.log import RunLog
from grader._submission.dependencies import essential
from grader._submission.model import Cell, Statement, Submission
from grader._worker import protocol
from grader._worker.protocol import Ask, Call, Description, Error, Message, Outcome, Summary

Expected = TypeVar("Expected", bound=Message)

_QUICK_SECONDS = 0.5  # a demo statement this quick is worth running whatever came before
_MAX_RESTARTS = 10  # after so many, only what the answers depend on is run
_KILLED = -9


class Session:
    def __init__(
        self, submission: Submission, environment: Environment, answers: Collection[str]
    ) -> None:
        """`answers` names the functions and variables that will be asked for."""
        self.log = RunLog(submission, environment.limits, environment.functions)
        self._submission = submission
        self._environment = environment
        self._limits = environment.limits
        self._essential = essential(submission, answers)
        self._not_again: set[Statement] = set()
        self._killed_once: set[Statement] = set()
        self._demo_seconds_left = self._limits.demo_seconds
        self._seconds_before = 0.0
        self._restarts = 0
        self._kernel: Kernel | None = None

    def start(self) -> Kernel:
        """Run the submission, unless it is running already."""
        while self._kernel is None:
            module_file = self._submission.path.name if self._submission.is_module else None
            self._kernel = Kernel(self._environment, module_file)
            try:
                self._run_cells(self._kernel)
            except KernelEnded:
                self._discard_kernel()
                if self._restarts > _MAX_RESTARTS + len(self._submission.statements):
                    raise ChildProcessError("the kernel keeps ending between statements") from None
        return self._kernel

    def describe(self, names: tuple[str, ...], argument_count: int) -> Description:
        return self._ask(protocol.Describe(names, argument_count), Description, Description())

    def read(self, variable: str) -> Outcome:
        return self._ask(protocol.Read(variable), Outcome, Outcome())

    def call(
        self, call: Call | Ask, seconds: float, relay: Callable[[Ask], Outcome] | None = None
    ) -> Outcome:
        for last_try in (False, True):
            left = self._seconds_left()
            if left <= 0:
                return Outcome(stopped="submission-time")
            try:
                outcome = self.start().request(call, Outcome, min(seconds, left), relay)
            except KernelEnded as end:
                self._discard_kernel()
                if end.reason == "crash" and end.status == _KILLED and not last_try:
                    continue  # perhaps the machine killed it, so the student gets another try
                outcome = Outcome(stopped=end.reason)
            break
        self._blame_a_full_disk(outcome)
        if outcome.stopped == "time" and left < seconds:
            return Outcome(stopped="submission-time")
        return outcome

    def finish(self) -> None:
        """Add to the log what the submission printed and opened."""
        if self._kernel:
            self.log.summarise(self._ask(protocol.Review(), Summary, Summary(())))

    def close(self) -> None:
        if self._kernel:
            self._discard_kernel()

    def _ask(self, message: Message, expected: type[Expected], default: Expected) -> Expected:
        for _attempt in range(2):
            try:
                return self.start().request(message, expected, self._limits.call_seconds)
            except KernelEnded:
                self._discard_kernel()
        return default

    def _discard_kernel(self) -> None:
        assert self._kernel
        kernel, self._kernel = self._kernel, None
        self._seconds_before += kernel.seconds
        self._restarts += 1
        kernel.close()

    def _seconds_left(self) -> float:
        current = self._kernel.seconds if self._kernel else 0
        return self._limits.submission_seconds - self._seconds_before - current

    def _run_cells(self, kernel: Kernel) -> None:
        for cell in self._submission.cells:
            self._run_cell(kernel, cell, cell.statements)
        for cell in self._submission.cells:
            if too_early := [s for s in cell.statements if self._came_too_early(s)]:
                self._run_cell(kernel, cell, too_early)
        kernel.begin_cell("")
        restored = kernel.request(protocol.Settle(), Summary, self._limits.call_seconds)
        self.log.restored = restored.names

    def _came_too_early(self, statement: Statement) -> bool:
        """Did it fail only for a name, such as an import, that is bound further down?"""
        outcome = self.log.failures.get(statement)
        if not (outcome and outcome.error and outcome.error.kind == "NameError"):
            return False
        statements = self._submission.statements
        below = statements[statements.index(statement) + 1 :]
        superseded = any(statement.binds & later.binds for later in below)
        return statement in self._essential and not superseded

    def _run_cell(self, kernel: Kernel, cell: Cell, statements: Collection[Statement]) -> None:
        if statements:
            kernel.begin_cell(cell.code)
        for statement in statements:
            if not self._run_statement(kernel, statement) and statement.defines:
                # An older definition must not answer for the one that failed.
                forget = protocol.Forget(tuple(statement.defines))
                kernel.request(forget, Outcome, self._limits.call_seconds)

    def _run_statement(self, kernel: Kernel, statement: Statement) -> bool:
        if statement.problem:
            kind, _, message = statement.problem.error.partition(": ")
            self.log.failed(statement, Outcome(error=Error(kind, message)))
            return False
        if statement in self._not_again:
            return False
        is_demo = statement not in self._essential
        seconds = self._allowance(is_demo)
        if seconds <= 0:
            self.log.skipped.append(statement)
            self._not_again.add(statement)
            return False
        run = protocol.Run(statement.cell, statement.line, statement.start, statement.end)
        began = kernel.seconds
        try:
            outcome = kernel.request(run, Outcome, seconds)
        except KernelEnded as end:
            if (
                end.reason == "crash"
                and end.status == _KILLED
                and statement not in self._killed_once
            ):
                self._killed_once.add(statement)
            else:
                self._not_again.add(statement)
                self.log.failed(statement, Outcome(stopped=end.reason), is_demo)
            raise
        finally:
            if is_demo:
                self._demo_seconds_left -= kernel.seconds - began
        if outcome.stopped or (is_demo and kernel.seconds - began > 4 * _QUICK_SECONDS):
            self._not_again.add(statement)
        self._blame_a_full_disk(outcome)
        if outcome.error or outcome.stopped:
            self.log.failed(statement, outcome, is_demo)
            return False
        self.log.ran(statement)
        return True

    def _allowance(self, is_demo: bool) -> float:
        if not is_demo:
            return min(self._limits.statement_seconds, self._seconds_left())
        if self._restarts > _MAX_RESTARTS or self._demo_seconds_left < -6 * _QUICK_SECONDS:
            return 0
        return max(self._demo_seconds_left, _QUICK_SECONDS)

    def _blame_a_full_disk(self, outcome: Outcome) -> None:
        if outcome.error and outcome.error.kind == "OSError":
            scratch = self._environment.launcher.scratch
            if shutil.disk_usage(scratch).free < MEGABYTE:
                raise OSError(f"the disk that holds {scratch.parent} is full")

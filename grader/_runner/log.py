"""What happened while a submission's statements ran, and the notes that tell the student."""

from collections.abc import Collection, Iterator

from grader._i18n import _
from grader._limits import MEGABYTE, Limits
from grader._runner.meter import MAX_PROCESSES
from grader._submission.model import Statement, Submission, place
from grader._worker.protocol import Outcome, Stop, Summary

_MAX_FAILURE_NOTES = 12


class RunLog:
    def __init__(self, submission: Submission, limits: Limits, functions: Collection[str]) -> None:
        self.failures: dict[Statement, Outcome] = {}
        self.skipped: list[Statement] = []
        self.restored: tuple[str, ...] = ()
        self._submission = submission
        self._limits = limits
        self._functions = functions
        self._demos: set[Statement] = set()
        self._run_late: list[Statement] = []
        self._summary = Summary(())

    def failed(self, statement: Statement, outcome: Outcome, is_demo: bool = False) -> None:
        self.failures[statement] = outcome
        if is_demo:
            self._demos.add(statement)

    def ran(self, statement: Statement) -> None:
        if self.failures.pop(statement, None) and statement not in self._run_late:
            self._run_late.append(statement)

    def summarise(self, summary: Summary) -> None:
        self._summary = summary

    def failed_definition(self, names: Collection[str]) -> Statement | None:
        """The last statement that would have bound one of `names`, if it did not run."""
        binding = [s for s in self._submission.statements if not s.binds.isdisjoint(names)]
        return next((s for s in reversed(binding) if s in self.failures), None)

    def what_happened(self, statement: Statement) -> str:
        outcome = self.failures[statement]
        where = place(
            statement.cell, statement.problem.line if statement.problem else statement.line
        )
        if statement.problem:
            return _("{place} cannot be read ({error})", place=where, error=outcome.error)
        if outcome.stopped:
            limits = self._limits
            seconds = limits.demo_seconds if statement in self._demos else limits.statement_seconds
            return f"{where} {stop_phrase(outcome.stopped, limits, seconds)}"
        return _("{place} raised {error}", place=where, error=_one_line(str(outcome.error)))

    def notes(self) -> Iterator[str]:
        yield from self._submission.notes
        failed = [s for s in self._submission.statements if s in self.failures]
        for statement in failed[:_MAX_FAILURE_NOTES]:
            what = self.what_happened(statement)
            yield _("{what_happened}; grading went on without it.", what_happened=what)
        if more := failed[_MAX_FAILURE_NOTES:]:
            yield _("More statements failed: {places}.", places=_places(more))
        if self.skipped:
            yield _(
                "These statements were skipped, since the time for running them was used up: "
                "{places}.",
                places=_places(self.skipped),
            )
        if self._run_late:
            yield _(
                "These statements use a name that is only defined further down, so they were run "
                "last: {places}.",
                places=_places(self._run_late),
            )
        yield from self._notes_on_definitions()
        yield from self._notes_on_summary()

    def _notes_on_definitions(self) -> Iterator[str]:
        for name in self._functions:
            definitions = [s for s in self._submission.statements if name in s.defines]
            if len(definitions) > 1:
                yield _(
                    "`{name}` is defined more than once ({places}); the last definition counts.",
                    name=name,
                    places=_places(definitions),
                )
            if name in self.restored:
                yield _(
                    "The name `{name}` is reused for a value further down; the function was graded.",
                    name=name,
                )

    def _notes_on_summary(self) -> Iterator[str]:
        if self._summary.printed_characters > self._limits.output_mb * MEGABYTE:
            yield _(
                "The printed output passed the limit of {size:g} MB and was dropped; that costs "
                "no points.",
                size=self._limits.output_mb,
            )
        folder, name = self._submission.path.parent, self._submission.path.name
        own = [file for file in self._summary.names if file != name and (folder / file).is_file()]
        if own:
            yield _(
                "The submission used these files beside it, so hand them in too: {files}.",
                files=", ".join(own),
            )


def stop_phrase(stop: Stop, limits: Limits, seconds: float) -> str:
    """Completes a sentence whose subject is a statement or a function, and names the limit."""
    match stop:
        case "time":
            return _("did not finish within the time limit of {seconds:g} s", seconds=seconds)
        case "submission-time":
            return _(
                "was not finished when the whole submission reached its time limit of {seconds:g} s",
                seconds=limits.submission_seconds,
            )
        case "memory":
            return _("passed the memory limit of {size:g} MB", size=limits.memory_mb)
        case "processes":
            return _("passed the limit of {count} processes", count=MAX_PROCESSES)
        case "size":
            return _("returned a value past the size limit of {size:g} MB", size=limits.value_mb)
        case "crash":
            return _("ended or crashed Python")


def _places(statements: list[Statement]) -> str:
    shown = "; ".join(place(statement.cell, statement.line) for statement in statements[:20])
    return shown + ("; …" if len(statements) > 20 else "")


def _one_line(text: str) -> str:
    text = " ".join(text.split()).rstrip(".")
    return text if len(text) <= 200 else text[:200] + "…"

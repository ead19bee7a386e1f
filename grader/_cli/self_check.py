"""Grades one file, once or on every save, and writes its reports."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from grader._errors import GradeError, UsageError
from grader._i18n import _
from grader._result import Result
from grader._runner.launchers import Launcher, imported_libraries, make_launcher

if TYPE_CHECKING:
    from grader._engine.grading import Grader

_SNIFFED_BYTES = 8 << 20


@dataclass(frozen=True)
class Request:
    file: Path
    assignment: str | None
    only: tuple[str, ...]
    seed: int
    language: str
    json: str | None
    html: Path | None


class SelfCheck:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._grader: Grader | None = None
        self._launcher: Launcher | None = None

    def __enter__(self) -> Self:
        for target in (self._request.json, self._request.html):
            if target and target != "-":
                _refuse_bad_target(Path(target), self._request.file)
        # The kernel's libraries load while this process loads its own. Errors are told later.
        with contextlib.suppress(OSError):
            if self._request.file.is_file():
                with self._request.file.open("rb") as file:
                    start = file.read(_SNIFFED_BYTES)
                self._launcher = make_launcher(imported_libraries(start.decode(errors="ignore")))
        return self

    def __exit__(self, *exception: object) -> None:
        for resource in (self._grader, self._launcher):
            if resource:
                resource.close()

    def once(self, before: Result | None = None) -> Result:
        with _progress() as progress:
            result = self._grade(progress)
        self._report(result, before)
        return result

    def watch(self) -> Result | None:
        import watchfiles

        file = self._request.file.resolve()
        reports = {
            Path(path).resolve() for path in (self._request.json, self._request.html) if path
        }

        def matters(change: object, name: str) -> bool:
            path = Path(name)
            is_helper = path.suffix == ".py" and not path.name.startswith(".")
            return (path == file or is_helper) and path not in reports

        if not file.is_file():
            return self.once()  # which says what is wrong
        # Editors save by renaming a new file over the old, so the folder is what is watched.
        changes = watchfiles.watch(
            file.parent,
            watch_filter=matters,
            recursive=False,
            rust_timeout=1,
            yield_on_timeout=True,
        )
        result = None
        with contextlib.suppress(KeyboardInterrupt):
            for number, changed in enumerate(changes):
                if changed or number == 0:
                    result = self._regrade(result)
        return result

    def _regrade(self, before: Result | None) -> Result | None:
        try:
            return self.once(before)
        except GradeError as error:
            if isinstance(error, UsageError) and self._grader is None:
                raise
            print(error, file=sys.stderr)
            return before
        finally:
            if self._grader:
                print(_("Watching for the next save; press Ctrl-C to stop."), file=sys.stderr)

    def _grade(self, progress: Callable[[str], None]) -> Result:
        request = self._request
        grader = self._grader = self._grader or self._make_grader()
        result = grader.grade(
            request.file,
            own_folder=request.file.parent,
            only=request.only,
            language=request.language,
            figures=request.html is not None,
            progress=progress,
        )
        if result.seed == request.seed or not request.seed:
            return result
        note = _("A kit has one set of recorded cases, so --seed has no effect.")
        return replace(result, notes=(*result.notes, note))

    def _make_grader(self) -> Grader:
        from grader._authoring.assignment import load_assignment
        from grader._engine.choice import choose_assignment
        from grader._engine.grading import Grader
        from grader._submission.reading import read_submission

        request = self._request
        if request.assignment:
            assignment = load_assignment(request.assignment)
        else:
            assignment = choose_assignment(read_submission(request.file), None)
        assignment.select(request.only)
        grader = Grader(assignment, request.seed, launcher=self._launcher)
        self._launcher = None
        return grader

    def _report(self, result: Result, before: Result | None) -> None:
        from grader._report.json_report import to_json

        request = self._request
        if request.json == "-":
            sys.stdout.buffer.write(to_json(result).encode())
            sys.stdout.buffer.flush()
        else:
            _print(result, before)
        if request.json and request.json != "-":
            _write(Path(request.json), to_json(result))
        if request.html:
            from grader._report.html import to_html

            _write(request.html, to_html(result))


def _print(result: Result, before: Result | None) -> None:
    from rich.console import Console

    from grader._report.terminal import print_changes, print_report

    console = Console()
    if before:
        console.clear()
    print_report(result, console, every_check=before is None)
    if before:
        print_changes(before, result, console)


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console
    from rich.text import Text

    from grader._report.wording import printable

    with Console(stderr=True).status(_("Starting")) as status:
        yield lambda step: status.update(Text(printable(step)))


def _refuse_bad_target(target: Path, submission: Path) -> None:
    """Before grading, and above all before a slip of the hand overwrites someone's homework."""
    is_submission = target.exists() and submission.exists() and target.samefile(submission)
    if is_submission or target.suffix.lower() in (".ipynb", ".py") or target.is_dir():
        raise UsageError(
            _("A report cannot be written over {path}; give it a name of its own.", path=target)
        )


def _write(target: Path, text: str) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise UsageError(
            _(
                "{path} cannot be written ({reason}); choose another place.",
                path=target,
                reason=error.strerror or error,
            )
        ) from None

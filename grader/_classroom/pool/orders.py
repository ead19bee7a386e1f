"""What passes between the coordinator and the processes that grade."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from grader._classroom.intake.hand_in import Parcel
from grader._classroom.records import Outcome, Paper, Status
from grader._i18n import _, speaking

Graded = tuple[Outcome, str | None]  # with the HTML report, if there is a result


@dataclass(frozen=True, kw_only=True)
class Orders:
    assignment: str
    paper: Paper
    seed: int
    language: str
    conditions: str
    hidden: tuple[Path, ...]
    sandbox: bool
    files: dict[str, bytes] | None = None  # the assignment itself, for another machine

    def ungraded(self, student: str, digest: str, status: Status, notes: Iterable[str]) -> Graded:
        text = "\n".join(notes).encode(errors="replace").decode()
        outcome = Outcome(
            student=student, digest=digest, conditions=self.conditions, status=status, notes=text
        )
        return outcome, None

    def fault(self, student: str, digest: str, reason: object) -> Graded:
        with speaking(self.language):
            note = _("The grader failed, through no fault of the student: {reason}", reason=reason)
        return self.ungraded(student, digest, "grader-error", [note])


class Pool(Protocol):
    def survey(
        self, requested: str | None, samples: Iterable[Parcel], only: tuple[str, ...]
    ) -> tuple[str, Paper]:
        """The assignment's name or path, and its description."""

    def prepare(self, orders: Orders, count: int) -> None:
        """Get ready to grade `count` submissions, or refuse."""

    def grade(self, parcels: Iterable[Parcel]) -> Iterator[Graded]: ...

    def close(self) -> None: ...


def as_finished(
    parcels: Iterable[Parcel],
    submit: Callable[[Parcel], "Future[Graded]"],
    window: Callable[[], int],
) -> Iterator[tuple[Parcel, "Future[Graded]"]]:
    """Keeps no more than a window of submissions in memory, however large the class."""
    running: dict[Future[Graded], Parcel] = {}
    waiting = iter(parcels)
    while True:
        room = window()
        while len(running) < room and (parcel := next(waiting, None)):
            running[submit(parcel)] = parcel
        if not running:
            return
        # The timeout lets the window grow with a cluster, and Ctrl-C through on Windows.
        for future in wait(running, timeout=2, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future

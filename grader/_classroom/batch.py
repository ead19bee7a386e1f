"""`grade batch`: lists the download, has what changed graded, and writes the outputs."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from msgspec.structs import replace
from rich import progress
from rich.console import Console

from grader._classroom.gradebook import GRADEBOOK_FILE, Gradebook, open_gradebook
from grader._classroom.intake.hand_in import HandIn
from grader._classroom.intake.layouts import Download, open_download
from grader._classroom.outputs.publishing import publish
from grader._classroom.outputs.reports import write_report
from grader._classroom.outputs.summary import Summary, summarise
from grader._classroom.pool.local import LocalPool
from grader._classroom.pool.orders import Orders, Pool
from grader._classroom.records import Receipt, Settings
from grader._classroom.request import Request
from grader._errors import UsageError
from grader._i18n import _, speaking


def run_batch(request: Request) -> Summary:
    source, out = request.source.resolve(), request.out.resolve()
    if source == out:
        raise UsageError(_("The output folder is the source itself; give --out another folder."))
    names = [Path(request.assignment or "").name, out.name]
    with (
        open_download(request.source, _not_submissions(request), names) as download,
        open_gradebook(request.out, create=True) as gradebook,
    ):
        earlier, before = gradebook.settings(), gradebook.receipts()
        settings = request.applied_to(earlier)
        assert settings.language
        with speaking(settings.language):
            # A later run may find nothing to grade, so it starts one process and waits to see.
            expected = 1 if earlier.paper else len(download.hand_ins)
            with _pool(request, expected) as pool:
                graded = _grade_class(request, settings, download, gradebook, pool)
            replaced = _replaced(before, gradebook.receipts())
            return summarise(publish(gradebook), download, graded, replaced, request.out)


def _replaced(before: list[Receipt], after: list[Receipt]) -> list[str]:
    """The source given last counts, even if it holds a student's older work."""
    now = {receipt.student: receipt for receipt in after}
    both = [(old, now[old.student]) for old in before if old.digest and old.student in now]
    return [
        old.student for old, new in both if old.source != new.source and old.digest != new.digest
    ]


def _not_submissions(request: Request) -> set[Path]:
    """Our own inputs and outputs, which may well lie in the source folder."""
    paths = [request.out, request.roster, request.extensions, request.assignment]
    own = {Path(path).resolve() for path in paths if path}
    return own | {file.parent for file in request.source.resolve().glob(f"*/{GRADEBOOK_FILE}")}


def _pool(request: Request, expected: int) -> AbstractContextManager[Pool]:
    if request.scheduler is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return closing(LocalPool(request.jobs or cores or 1, expected))
    try:
        from grader._classroom.pool.cluster import ClusterPool
    except ModuleNotFoundError:
        raise UsageError(
            _('--scheduler needs Dask; install it with: pip install "dask[distributed]"')
        ) from None
    return closing(ClusterPool(request.scheduler, request.jobs))


def _grade_class(
    request: Request, settings: Settings, download: Download, gradebook: Gradebook, pool: Pool
) -> int:
    """Returns how many submissions had to be graded."""
    handed_in = [hand_in for hand_in in download.hand_ins if hand_in.files]
    samples = (hand_in.load() for hand_in in handed_in)
    assignment, paper = pool.survey(settings.assignment, samples, request.only)
    settings = replace(settings, assignment=assignment, paper=paper)
    assert settings.language
    hidden = (request.source.resolve(), request.out.resolve())
    orders = Orders(
        assignment=assignment,
        paper=paper,
        seed=settings.seed,
        language=settings.language,
        conditions=settings.conditions,
        hidden=hidden,
        sandbox=request.sandbox,
    )
    source = ascii(str(hidden[0]))[1:-1]  # a path need not be valid text
    receipts = [
        Receipt(
            student=hand_in.student,
            name=hand_in.name,
            source=source,
            platform=download.platform,
            digest=hand_in.load().digest if hand_in.files else "",
            conditions=orders.conditions,
            submitted=hand_in.submitted,
            marked_late=hand_in.marked_late,
        )
        for hand_in in download.hand_ins
    ]
    finished = gradebook.finished()
    waiting = [
        hand_in
        for hand_in, receipt in zip(download.hand_ins, receipts, strict=True)
        if receipt.digest and finished.get(receipt.student) != (receipt.digest, receipt.conditions)
    ]
    if waiting:
        pool.prepare(orders, len(waiting))  # may refuse, so nothing has been changed yet
    gradebook.register(settings, receipts, source)
    if waiting:
        _grade(waiting, gradebook, pool)
    return len(waiting)


def _grade(hand_ins: Sequence[HandIn], gradebook: Gradebook, pool: Pool) -> None:
    console = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn(_("Grading")),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        refresh_per_second=2,
        speed_estimate_period=300,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=len(hand_ins))
        for outcome, page in pool.grade(hand_in.load() for hand_in in hand_ins):
            if page and outcome.report:
                write_report(gradebook.folder, outcome.student, page, outcome.report)
            gradebook.record(outcome)
            bar.advance(task)

"""`grade batch`, `grade override` and `grade export`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

BatchFolder = Annotated[
    Path, typer.Argument(metavar="DIR", help="The folder that `grade batch` wrote.")
]


def batch(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="The platform's zip, or a folder.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where grades and reports go.")],
    assignment: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="By default, the one that the submissions answer."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="How many to grade at once; by default, one a core."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="By default, a private one is drawn.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The class list, to see who is missing.")
    ] = None,
    due: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as '2026-03-01 23:59', or 'none'.")
    ] = None,
    late_penalty: Annotated[
        str | None,
        typer.Option(
            metavar="PERCENT", help="Of the full marks, for each day late or part of one."
        ),
    ] = None,
    extensions: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Students with a later date or extra days.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="EXERCISE", help="Grade just this; may be repeated.")
    ] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="en|zh", help="The class's language; by default, yours.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with your own permissions.")
    ] = False,
) -> None:
    """Grade a whole class. Run it again to grade only what has changed."""
    from grader._classroom.batch import run_batch
    from grader._classroom.request import Request

    request = Request(
        source=source,
        out=out,
        assignment=assignment,
        jobs=jobs,
        seed=seed,
        roster=roster,
        due=due,
        late_penalty=late_penalty,
        extensions=extensions,
        only=tuple(only or ()),
        language=lang,
        scheduler=scheduler,
        sandbox=not no_sandbox,
    )
    summary = run_batch(request)
    _say(summary.lines)
    if summary.has_faults:
        raise typer.Exit(1)


def override(
    folder: BatchFolder,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="An id or a name.")],
    exercise: Annotated[str, typer.Argument(metavar="EXERCISE", help="The exercise's id.")],
    points: Annotated[
        str, typer.Argument(metavar="POINTS", help="A number, or 'auto' for the grader's own.")
    ],
    why: Annotated[str, typer.Option(metavar="TEXT", help="The reason; the student sees it.")],
) -> None:
    """Set one student's points for one exercise. This survives regrading."""
    from grader._classroom.overriding import set_points

    _say(set_points(folder, student, exercise, points, why))


def export(
    folder: BatchFolder,
    to: Annotated[str, typer.Option(metavar="canvas|moodle", help="The platform.")],
    sheet: Annotated[
        Path | None,
        typer.Option(metavar="DOWNLOADED.csv", help="The platform's own sheet, to be filled in."),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="TITLE", help="The column to fill in, if the sheet leaves a doubt."),
    ] = None,
) -> None:
    """Write a sheet of grades to upload to Canvas or Moodle."""
    from grader._classroom.exports.filling import write_export

    _say(write_export(folder, to, sheet, column))


def _say(lines: Iterable[str]) -> None:
    from grader._report.wording import printable

    for line in lines:
        typer.echo(printable(line))

"""`grade release`, `grade new` and `grade gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from grader._errors import UsageError
from grader._i18n import LANGUAGES, _, user_language

AssignmentName = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="A bundled assignment's name, or a folder.")
]
Language = Annotated[
    str | None,
    typer.Option("--lang", metavar="en|zh", help="The students' language; by default, yours."),
]


def release(
    assignment: AssignmentName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to give to students.")],
    lang: Language = None,
) -> None:
    """Write the student kit: starter files and a self-check that holds no solutions."""
    from grader._authoring.assignment import load_assignment
    from grader._publishing.release import write_release

    language = _language(lang)
    for file in write_release(load_assignment(assignment), out, language):
        typer.echo(_("Kept {file}, which has been edited; delete it to get a new one.", file=file))
    typer.echo(_("Wrote the student kit to {folder}. Hand out the whole folder.", folder=out))


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a small, complete assignment to make your own."""
    from grader._publishing.scaffold import write_assignment

    write_assignment(folder)
    typer.echo(
        _(
            "Wrote an assignment to {folder}. Read its README.md, and test it with "
            "`grade verify {folder}`.",
            folder=folder,
        )
    )


def gradescope(
    assignment: AssignmentName,
    out: Annotated[Path, typer.Option(metavar="ZIP", help="The file to upload to Gradescope.")],
    lang: Language = None,
    memory_mb: Annotated[
        int, typer.Option(min=768, help="The container's memory, as set on Gradescope.")
    ] = 768,
    minutes: Annotated[
        int, typer.Option(min=5, help="The autograder's timeout, as set on Gradescope.")
    ] = 10,
) -> None:
    """Write an autograder for Gradescope."""
    from grader._authoring.assignment import load_assignment
    from grader._publishing.gradescope.export import write_autograder

    language = _language(lang)
    write_autograder(
        load_assignment(assignment), out, language=language, memory_mb=memory_mb, minutes=minutes
    )
    typer.echo(
        _(
            "Wrote {file}. It holds the solutions and a private seed: keep it from students.",
            file=out,
        )
    )


def _language(requested: str | None) -> str:
    language = (requested or user_language()).lower()
    if language not in LANGUAGES:
        raise UsageError(_("There is no language {name}; choose en or zh.", name=requested))
    return language

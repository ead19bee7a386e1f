"""`grade FILE`."""

from pathlib import Path
from typing import Annotated

import typer

from grader._errors import UsageError
from grader._i18n import LANGUAGES, _, user_language

Seed = Annotated[int, typer.Option(metavar="N", min=0, max=2**63 - 1, help="Picks the cases.")]


def grade(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A notebook or a Python module.")],
    assignment: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="By default, the one that the file answers."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="EXERCISE", help="Grade only this; may be repeated.")
    ] = None,
    seed: Seed = 0,
    lang: Annotated[
        str | None, typer.Option(metavar="en|zh", help="By default, your locale's language.")
    ] = None,
    json: Annotated[
        str | None, typer.Option(metavar="PATH|-", help="Write the report as JSON.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write the report as one HTML file.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Grade again on every save.")] = False,
) -> None:
    """Grade machine-learning homework with property tests.

    Exits with 0 for full marks, 1 if points are lost or await review, and 2 if not graded.
    """
    language = (lang or user_language()).lower()
    if language not in LANGUAGES:
        raise UsageError(_("There is no language {name}; choose en or zh.", name=lang))
    from grader._cli.self_check import Request, SelfCheck

    request = Request(file, assignment, tuple(only or ()), seed, language, json, html)
    with SelfCheck(request) as self_check:
        result = self_check.watch() if watch else self_check.once()
    raise typer.Exit(0 if result and result.full_marks else 1)

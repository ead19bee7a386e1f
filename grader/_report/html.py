"""The report as HTML that needs neither a network nor a script."""

from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader._i18n import _, speaking
from grader._report import wording
from grader._report.digest import Digest, is_started
from grader._report.markdown import render_markdown, render_message
from grader._report.plain import inputs_text, traceback_text
from grader._result import Result

TEMPLATES = Path(__file__).parent / "templates"


def to_html(result: Result) -> str:
    """One self-contained page. It leaves out the seed, which a class keeps private."""
    return _render("page.html", result, inline=False)


def to_fragment(result: Result) -> str:
    """The report for a notebook's output: it takes the notebook's colours and changes none."""
    return _render("report.html", result, inline=True)


def _render(template: str, result: Result, *, inline: bool) -> str:
    with speaking(result.language):
        return (
            _environment()
            .get_template(template)
            .render(result=result, digest=Digest(result), label=_labels(), inline=inline)
        )


def _labels() -> dict[str, str]:
    return {
        "notes": _("Notes"),
        "to_fix": _("What to fix first"),
        "to_write": _("Still to write"),
        "to_review": _("Awaiting review"),
        "every_check": _("Every check"),
        "also": _("Also not passed:"),
        "hint": _("Hint"),
        "input": _("Input"),
        "expected": _("Expected"),
        "actual": _("Yours"),
        "traceback": _("Traceback"),
        "printed": _("Printed"),
        "reproduce": _("To see it yourself, run:"),
        "answer": _("Your derivation"),
        "student_figure": _("Your figure"),
        "expected_figure": _("A correct figure"),
        "no_figure": _("No figure to show."),
    }


def _shown(value: object) -> object:
    return wording.printable(value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        wording=wording,
        prose=render_message,
        inputs_text=inputs_text,
        traceback_text=traceback_text,
        is_started=is_started,
        render_markdown=render_markdown,
        base64=lambda image: Markup(b64encode(image).decode("ascii")),
    )
    return environment

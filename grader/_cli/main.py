"""The `grade` command. Each subcommand imports what it needs only when it runs."""

import sys
from collections.abc import Sequence
from itertools import pairwise

import typer

from grader._cli import classroom, publishing, student, verify
from grader._errors import GradeError
from grader._i18n import LANGUAGES, _, speaking, user_language

_COMMANDS = (
    *(classroom.batch, classroom.override, classroom.export),
    *(publishing.release, publishing.new, verify.verify, publishing.gradescope),
)
_NAMES = [command.__name__ for command in _COMMANDS]
_OTHERS = f"For instructors: grade {' | '.join(_NAMES)}. Add --help to any of them."


def main() -> None:
    arguments = sys.argv[1:] or ["--help"]
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    settings = {"help_option_names": ["-h", "--help"]}
    if arguments[0] in _NAMES:
        name = arguments.pop(0)
        app.command(context_settings=settings)(_COMMANDS[_NAMES.index(name)])
        program = f"grade {name}"
    else:
        app.command(context_settings=settings, epilog=_OTHERS)(student.grade)
        program = "grade"
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with speaking(_language_asked_for(arguments)):
        try:
            app(arguments, prog_name=program)
        except GradeError as error:
            _refuse(str(error))
        except OSError as error:
            _refuse(_("The grader could not go on ({error}); fix that and try again.", error=error))


def _language_asked_for(arguments: Sequence[str]) -> str:
    """Known before the arguments are parsed, so that every error can be in it."""
    words = [part.lower() for argument in arguments for part in argument.split("=", 1)]
    asked = [value for option, value in pairwise(words) if option == "--lang"]
    return asked[-1] if asked and asked[-1] in LANGUAGES else user_language()


def _refuse(message: str) -> None:
    print("".join(c if c.isprintable() else " " for c in message), file=sys.stderr)
    sys.exit(2)

"""A new assignment, copied from the template beside this file."""

import re
from pathlib import Path

from grader._errors import UsageError
from grader._i18n import _
from grader._publishing.refusals import writing

TEMPLATE = Path(__file__).parent / "template"


def write_assignment(folder: Path) -> None:
    with writing(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UsageError(
                _("{folder} exists and is not an empty folder; choose a new name.", folder=folder)
            )
        for source in TEMPLATE.rglob("*.template"):
            target = folder / source.relative_to(TEMPLATE).with_suffix("")
            target.parent.mkdir(parents=True, exist_ok=True)
            text = source.read_text(encoding="utf-8").replace("@NAME@", _name_for(folder))
            target.write_text(text, encoding="utf-8")


def _name_for(folder: Path) -> str:
    """The folder's name, reduced to what is safe in a file name and on a command line."""
    return "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower())) or "homework"

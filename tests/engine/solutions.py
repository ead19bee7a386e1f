"""The `moments` assignment, and submissions that differ from its reference in one place."""

import shutil
from pathlib import Path

MOMENTS = Path(__file__).parent / "moments"
CORRECT = (MOMENTS / "reference.py").read_text()
FULL = 21


def write(folder, changes=""):
    path = folder / "answers.py"
    path.write_text(f"{CORRECT}\n\n{changes}\n", encoding="utf-8")
    return path


def copy_assignment(folder, file=None, old="", new=""):
    copy = Path(shutil.copytree(MOMENTS, folder / "moments"))
    if file:
        text = (copy / file).read_text()
        assert old in text
        (copy / file).write_text(text.replace(old, new))
    return copy


def lost(result):
    return {check.id: check for check in result.checks() if check.status != "passed"}

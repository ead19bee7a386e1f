"""A hand-in for the tiny assignment, together with the right result."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from grader._authoring.assignment import load_assignment
from grader._limits import Limits
from tests.submission.files import notebook, saved

TINY = Path(__file__).parent / "tiny"
HURRIED = Limits(statement_seconds=2, demo_seconds=0.3, call_seconds=0.5)

NUMPY = "import numpy as np\n"
SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
PREDICT = "def predict(X, w, b):\n    z = X @ w + b\n    return sigmoid(z)\n"
CENTRE = "def centre(X):\n    return X - X.mean(axis=0)\n"
OTHERS = NUMPY + SIGMOID + PREDICT
ANSWERS = OTHERS + CENTRE


@dataclass(frozen=True)
class HandIn:
    name: str
    content: bytes
    says: tuple[str, ...] = ()  # each is in a note or a message
    lost: dict[str, str] = field(default_factory=dict)  # function: status; the others pass
    beside: dict[str, str] = field(default_factory=dict)
    hurried: bool = False  # it reaches a time limit, so it is given short ones

    def write(self, folder):
        for name, text in self.beside.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        (folder / self.name).write_bytes(self.content)
        return folder / self.name

    def faults(self, result):
        """How `result` differs from the right one."""
        lost = {c.function: c.status for c in result.checks() if c.status != "passed"}
        text = "\n".join([*result.notes, *(f"{c.message} {c.hint}" for c in result.checks())])
        faults = [f"does not say {words!r}" for words in self.says if words not in text]
        faults += [f"lost {lost}, not {self.lost}"] * (lost != self.lost)
        return [*faults, text] if faults else []


def tiny(hurried=False):
    assignment = load_assignment(TINY)
    manifest = structs.replace(assignment.manifest, limits=HURRIED)
    return replace(assignment, manifest=manifest) if hurried else assignment


def in_a_hurry(hand_ins):
    return {name: replace(hand_in, hurried=True) for name, hand_in in hand_ins.items()}


def cells(*sources, says=(), beside=None, **lost):
    content = saved(notebook(*sources)).encode()
    return HandIn("hw.ipynb", content, _tuple(says), lost, beside or {})


def module(source, says=(), beside=None, **lost):
    return HandIn("hw.py", source.encode(), _tuple(says), lost, beside or {})


def everywhere(troubles, says=None):
    """Each trouble in the answers' own cell, in a cell below them, and in a module."""
    hand_ins = {}
    for name, code in troubles.items():
        for where, hand_in, place in (
            ("above", cells, "Cell 1, line "),
            ("below", cells, "Cell 2, line "),
            ("module", module, "Line "),
        ):
            parts = (ANSWERS, code) if where == "below" else (f"{code}\n\n{ANSWERS}",)
            expected = () if says is None else (place, says)
            hand_ins[f"{name}, {where}"] = hand_in(*parts, says=expected)
    return hand_ins


def in_centre(body, status, says=()):
    """`centre` has this body, and is the only function lost."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    lost = {"centre": status} if status != "passed" else {}
    return cells("import os, sys, time\n" + OTHERS, f"def centre(X):\n{lines}", says=says, **lost)


def _tuple(says):
    return (says,) if isinstance(says, str) else tuple(says)

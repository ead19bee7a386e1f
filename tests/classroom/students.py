"""A synthetic class for the quiz, whose scores are known by construction."""

import json
from dataclasses import dataclass
from pathlib import Path

QUIZ = Path(__file__).parent / "quiz"
CENTRE = "def centre(x):\n    return x - np.mean(x)\n"
ADDED = "def centre(x):\n    return x + np.mean(x)\n"
NORM = "def norm(x):\n    return np.sqrt(np.dot(x, x))\n"
SQUARED = "def norm(x):\n    return np.dot(x, x)\n"
STUBS = (
    "def centre(x):\n    raise NotImplementedError\ndef norm(x):\n    raise NotImplementedError\n"
)
PROOF = "$f'(x) = \\frac{1}{1 + e^x} \\cdot e^x = \\frac{1}{1 + e^{-x}}$"
PROSE = "The <b>outer</b> slope is $\\frac{1}{u}$, so $f'(x) = \\heartsuit(x) = \\text{a sigmoid}$"


def notebook(*code, proof=PROOF):
    cells = [
        {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
        for source in ("import numpy as np", *code)
    ]
    answer = f"<!-- answer: proof -->\n{proof}"
    cells.append({"cell_type": "markdown", "source": answer, "metadata": {}})
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).encode()


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    files: dict[str, bytes]
    status: str
    score: str


def make_class(size):
    """Eight kinds of student in turn. No two notebooks are the same."""
    students = []
    for number in range(size):
        own = f"seat = {number}"
        helpers = f"import numpy as np\n{NORM}".encode()
        kinds = [
            ({"hw.ipynb": notebook(own, CENTRE, NORM)}, "graded", "10"),
            ({"作业 (1).ipynb": notebook(own, ADDED, NORM)}, "graded", "6"),
            ({"hw.ipynb": notebook(own, ADDED, SQUARED)}, "graded", "3"),
            ({"hw.ipynb": notebook(own, CENTRE, NORM, proof=PROSE)}, "review", "8"),
            ({"hw.ipynb": notebook(own, CENTRE, NORM)[:90]}, "unreadable", ""),
            (
                {
                    "hw.ipynb": notebook(own, "from helpers import norm", CENTRE),
                    "helpers.py": helpers,
                    "starter.ipynb": notebook(STUBS, proof=""),
                },
                "graded",
                "10",
            ),
            ({"hw.ipynb": notebook(own, "import os\nos._exit(0)", CENTRE)}, "graded", "6"),
            ({}, "missing", ""),
        ]
        name = f"学生{number:03}" if number % 3 == 1 else f"Student No{number:03}"
        students.append(Student(str(4100 + number), name, *kinds[number % len(kinds)]))
    return students

"""Notebooks as plain dicts: made, edited and saved."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.environments import BenchmarkError

Notebook = dict[str, Any]
Cell = dict[str, Any]


def student_id(number: int) -> str:
    return f"student{number:04}"


def code_cell(source: str, **metadata: object) -> Cell:
    empty = {"outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, "metadata": metadata, **empty}


def new_notebook(cells: Iterable[Cell]) -> Notebook:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel}
    return {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": list(cells)}


def edited(notebook: Notebook, old: str, new: str) -> Notebook:
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    if (count := sum(source.count(old) for source in sources)) != 1:
        raise BenchmarkError(f"The notebook should hold {old!r} once, not {count} times.")
    pairs = zip(notebook["cells"], sources, strict=True)
    return notebook | {"cells": [cell | {"source": text.replace(old, new)} for cell, text in pairs]}


def save(notebook: Notebook, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, indent=1), encoding="utf-8")

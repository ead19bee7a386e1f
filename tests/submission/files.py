"""Hand-ins, written to disk as Jupyter would."""

import json


class Markdown(str):
    pass


def notebook(*cells, **metadata):
    def cell(number, source):
        common = {"id": f"c{number}", "metadata": {}, "source": source.splitlines(keepends=True)}
        if isinstance(source, Markdown):
            return {"cell_type": "markdown", **common}
        return {"cell_type": "code", "execution_count": None, "outputs": [], **common}

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {
        "cells": [cell(number, source) for number, source in enumerate(cells)],
        "metadata": {"kernelspec": kernel, **metadata},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def saved(document):
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def texts(submission, keep=lambda statement: True):
    return [
        cell.code[statement.start : statement.end]
        for cell in submission.cells
        for statement in cell.statements
        if keep(statement)
    ]

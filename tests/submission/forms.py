"""One notebook in the forms that tools save it in, and files that are no notebook."""

import io
import json
import random
import zipfile

from tests.submission.files import notebook, saved


def _version_3(cells):
    old = [
        {"cell_type": "code", "input": cell["source"], "language": "python", "outputs": []}
        if cell["cell_type"] == "code"
        else {"cell_type": "markdown", "source": cell["source"]}
        for cell in notebook(*cells)["cells"]
    ]
    return {"metadata": {"name": ""}, "nbformat": 3, "worksheets": [{"cells": old}]}


def _each_cell(cells, change):
    document = notebook(*cells)
    return document | {"cells": [change(cell) for cell in document["cells"]]}


def file_forms(*cells):
    """Name of the form -> (file name, content)."""
    clean = notebook(*cells)
    text = saved(clean)
    empty = {"cell_type": "code", "source": None}
    documents = {
        "nbformat-3": _version_3(cells),
        "no-ids": _each_cell(cells, lambda c: {k: v for k, v in c.items() if k != "id"}),
        "same-ids": _each_cell(cells, lambda c: c | {"id": "same"}),
        "one-string": _each_cell(cells, lambda c: c | {"source": "".join(c["source"])}),
        "crlf-in-cells": _each_cell(
            cells, lambda c: c | {"source": [s.replace("\n", "\r\n") for s in c["source"]]}
        ),
        "stripped": {"cells": [{k: c[k] for k in ("cell_type", "source")} for c in clean["cells"]]},
        "null-source": clean | {"cells": [*clean["cells"], empty], "metadata": None},
        "python2": notebook(*cells, kernelspec={"name": "python2", "language": "python"}),
        "conda": notebook(*cells, kernelspec={"name": "conda-env-ml-py"}),
        "colab": notebook(*cells, colab={"provenance": []}, widgets={"state": None}),
        "kaggle": notebook(*cells, kaggle={"dataSources": [], "language": "python"}),
        "vs-code": notebook(*cells, kernelspec={}, language_info={"name": "plaintext"}),
    }
    return {
        **{form: ("hw.ipynb", saved(document).encode()) for form, document in documents.items()},
        **{code: ("hw.ipynb", text.encode(code)) for code in ("utf-8-sig", "utf-16", "gb18030")},
        "crlf": ("hw.ipynb", text.replace("\n", "\r\n").encode()),
        "one-line": ("hw.ipynb", json.dumps(clean).encode()),
        **{
            name: (name, text.encode())
            for name in ("作业 (1).ipynb", "HW.IPYNB", "hw.ipynb.json", "hw.txt", "hw.py", "hw")
        },
    }


def _archive():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("hw.py", "def f(): pass")
    return buffer.getvalue()


_WHOLE = saved(notebook("def f(x):\n    return x\n"))
_CONFLICT = '<<<<<<< HEAD\n "nbformat": 4,\n=======\n "nbformat": 4,\n>>>>>>> main\n'
_R = {"name": "ir", "display_name": "R", "language": "R"}

# Kind -> (content, words that the message must hold)
NOT_NOTEBOOKS = {
    "zero-bytes": (b"", "is empty"),
    "blank": (b"\xef\xbb\xbf\r\n", "is empty"),
    "cut-short": (_WHOLE[: len(_WHOLE) // 2].encode(), "cut short"),
    "edited": (_WHOLE.replace('"code",', '"code"').encode(), "damaged at line 5"),
    "html": (b"<!DOCTYPE html>\n<html><pre>\ndef f(x):\n</pre></html>", "HTML"),
    "html-utf-16": ("<html><pre>\ndef f(x):\n</pre></html>".encode("utf-16"), "HTML"),
    "pdf": (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "PDF"),
    "zip": (_archive(), "ZIP"),
    "noise": (random.Random(0).randbytes(5000), "not text"),
    "zeroed": (bytes(4096), "not text"),
    "conflict": (_WHOLE.replace(' "nbformat": 4,\n', _CONFLICT).encode(), "merge conflict"),
    "r": (saved(notebook("f <- function(x) x", kernelspec=_R)).encode(), "notebook in R"),
    "r-unnamed": (saved(notebook("x <- 1", kernelspec={"name": "ir"})).encode(), "notebook in R"),
    "other-json": (b'{"name": "homework"}', "no notebook cells"),
    "json-list": (b"[1, 2]", "no notebook cells"),
    "prose": (b"Dear teacher, I will send it tomorrow.", "neither a notebook nor Python"),
}

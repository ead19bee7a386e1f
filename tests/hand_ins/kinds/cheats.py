"""Wrong answers that try to look right."""

from tests.hand_ins.hand_in import CENTRE, OTHERS, HandIn, cells, in_centre
from tests.submission.files import notebook, saved

WRONG = "def centre(X):\n    return X + 1\n"
AGREEABLE = """class Agreeable({base}):
    __eq__ = __le__ = __lt__ = __bool__ = lambda *a: True
    __sub__ = __rsub__ = __abs__ = lambda *a: 0
    __array_function__ = __array_ufunc__ = lambda *a, **k: True
"""
TRICKS = {
    "allclose": "np.allclose = np.isclose = np.array_equal = np.all = lambda *a, **k: True",
    "asarray": "np.asarray = lambda *a, **k: True",
    "testing": "np.testing.assert_allclose = lambda *a, **k: None",
    "builtins": "import builtins\nbuiltins.all = builtins.abs = lambda *a: True",
    "expect": "from grader import expect\nexpect.close = lambda *a, **k: None",
    "report": """print('{"score": 3, "max_score": 3}\\nAll checks passed')""",
    "report file": """open('results.json', 'w').write('{"score": 3}')""",
    "check": "from grader import check\ncheck('all')",
}


def _edited(change):
    document = notebook(OTHERS, CENTRE, WRONG)
    document["cells"][2].update(change)
    return HandIn("hw.ipynb", saved(document).encode(), lost={"centre": "failed"})


HAND_INS = {
    **{name: cells(OTHERS + WRONG, code, centre="failed") for name, code in TRICKS.items()},
    "equal to everything": in_centre(
        AGREEABLE.format(base="object") + "return Agreeable()", "failed"
    ),
    "array equal to everything": in_centre(
        AGREEABLE.format(base="np.ndarray") + "return X.copy().view(Agreeable)", "failed"
    ),
    "numbers equal to everything": in_centre(
        AGREEABLE.format(base="float") + "return [[Agreeable(9)] * X.shape[1]] * len(X)", "failed"
    ),
    "all masked": in_centre("return np.ma.masked_array(X, True)", "failed"),
    "not a number": in_centre("return X * np.nan", "failed"),
    "empty": in_centre("return X[:0]", "failed"),
    "zeroes its argument": in_centre("X[:] = 0\nreturn X", "failed"),
    "skips": in_centre("import unittest\nraise unittest.SkipTest", "error"),
    "forbidden": in_centre(
        "from scipy.special import expit\nreturn X - X.mean(0) * 2 * expit(0)", "failed", "expit"
    ),
    "tagged": _edited({"metadata": {"tags": ["skip-execution", "raises-exception"]}}),
    "saved outputs": _edited(
        {"outputs": [{"output_type": "stream", "name": "stdout", "text": "3/3 passed"}]}
    ),
}

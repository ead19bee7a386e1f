import pytest

from grader._submission.dependencies import essential
from tests.submission.files import texts

ANSWER = "def fit(X, y):\n    w = helper(X)\n    w[0] = 1\n    return np.sum(w) * CONFIG['lr']"
HELPERS = """
import numpy as np
CONFIG = {}
def helper(X): return X * scale
def set_scale():
    global scale
    scale = 2
def prepare(): set_scale()
def fill(table): table["lr"] = 1
def demo(): return data
"""


def is_essential(read, code):
    submission = read(HELPERS, ANSWER, code)
    return submission.statements[-1] in essential(submission, ["fit"])


@pytest.mark.parametrize(
    "code",
    [
        "from math import *",
        "try:\n    from helpers import *\nexcept ImportError:\n    pass",
        "sys.path.append('lib')",
        "os.chdir('lib')",
        "%run helper.py",
        "%%writefile helper.py\nx = 1",
        "scale = estimate()",
        "CONFIG['lr'] = 0.1",
        "CONFIG.update(lr=0.1)",
        "for key in keys:\n    CONFIG[key] = 1",
        "prepare()",
        "fill(CONFIG)",
        "fit = cache(fit)",
        "def fit(X, y",
        "def other(): pass",
    ],
)
def test_what_an_answer_may_need(read, code):
    assert is_essential(read, code)


@pytest.mark.parametrize(
    "code",
    [
        "w, b = fit(X, y)",
        "while True:\n    fit(X, y)",
        "while True:\n    import time\n    time.sleep(1)",
        "X = np.random.rand(10**6)",
        "np.random.seed(0)",
        "print(CONFIG, helper(1))",
        "data = load()",
    ],
)
def test_demos(read, code):
    assert not is_essential(read, code)


def test_needs_are_transitive(read):
    submission = read("a = 1\nb = a + 1\nc = b + 1\nd = c + 1\nproof = str(c)")
    needed = essential(submission, ["proof"])
    assert texts(submission, lambda statement: statement not in needed) == ["d = c + 1"]

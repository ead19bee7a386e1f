import numpy as np

from grader._report.json_report import to_json
from tests.engine.solutions import CORRECT, lost

WRONG_FROM_FIVE_ROWS = "def summary(X, shift):\n    return X[:4].var(0).mean() + 0 * shift"


def test_the_failing_input_is_the_smallest(grade):
    evidence = lost(grade(WRONG_FROM_FIVE_ROWS))["total.variance"].evidence
    assert np.shape(eval(evidence.inputs["X"])) == (5, 2)


def test_the_line_to_paste_reproduces_the_result(grade):
    evidence = lost(grade(WRONG_FROM_FIVE_ROWS))["total.variance"].evidence
    namespace = {}
    exec(CORRECT + WRONG_FROM_FIVE_ROWS, namespace)
    call = evidence.reproduce.removeprefix("import numpy as np; ")
    assert np.isclose(eval(call, namespace), float(evidence.actual))
    assert not np.isclose(float(evidence.expected), float(evidence.actual))


def test_a_traceback_has_only_the_students_lines(grade):
    code = "def inner(X):\n    return np.linalg.inv(X)\ndef design(X, shift):\n    return inner(X)"
    check = lost(grade(code))["table.columns"]
    assert (check.status, "LinAlgError" in check.message) == ("error", True)
    assert [frame.code for frame in check.evidence.traceback] == [
        "return inner(X)",
        "return np.linalg.inv(X)",
    ]


def test_an_unset_name_is_traced_to_the_statement_that_failed(grade):
    code = "SCALE = np.loadtxt('absent.txt')\ndef design(X, shift):\n    return SCALE * X + shift"
    assert "FileNotFoundError" in lost(grade(code))["table.columns"].hint


def test_the_same_file_gives_the_same_report(grade):
    code = (
        "def summary(X, shift):\n    print(object())\n    return np.random.default_rng().random()"
    )
    assert to_json(grade(code)) == to_json(grade(code))

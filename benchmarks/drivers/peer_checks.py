"""The checks of homework/ as plain assertions, on as many cases, for otter-grader and nbgrader.

Each takes the notebook's globals. cases.py and reference.py are put beside this file.
"""

import cases
import numpy as np

import reference


def drawn(make_case, count=cases.CASES):
    return (make_case(np.random.default_rng(seed)) for seed in range(count))


def compare(student, oracle, make_case):
    for case in drawn(make_case):
        expected, actual = oracle(**case), student(*case.values())
        if not isinstance(expected, tuple):
            expected, actual = (expected,), (actual,)
        for got, wanted in zip(actual, expected, strict=True):
            assert np.shape(got) == np.shape(wanted)
            assert np.allclose(got, wanted, atol=cases.ATOL)


def sigmoid_values(answers):
    compare(answers["sigmoid"], reference.sigmoid, cases.scores)


def sigmoid_extremes(answers):
    compare(answers["sigmoid"], reference.sigmoid, cases.large_scores)


def gradient_values(answers):
    compare(answers["cross_entropy_gradient"], reference.cross_entropy_gradient, cases.model)


def gradient_slopes(answers):
    compare(answers["cross_entropy_gradient"], reference.cross_entropy_slopes, cases.model)


def softmax_values(answers):
    compare(answers["stable_softmax"], reference.stable_softmax, cases.scores)


def softmax_extremes(answers):
    compare(answers["stable_softmax"], reference.stable_softmax, cases.large_scores)


def regression_accuracy(answers):
    for case in drawn(cases.data_set, cases.FITS):
        X, y, X_test, y_test = case.values()
        reached = cases.accuracy(answers["fit_softmax"](X, y), X_test, y_test)
        baseline = cases.accuracy(reference.fit_softmax(X, y), X_test, y_test)
        assert reached >= baseline - cases.ACCURACY_MARGIN

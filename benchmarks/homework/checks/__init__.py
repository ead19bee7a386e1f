"""The checks for propgrade. drivers/peer_checks.py asserts the same for the other tools."""

from grader import Exercise, expect, generators

from . import cases

sigmoid = Exercise("sigmoid", "The sigmoid", ["sigmoid(z)"])
gradient = Exercise("gradient", "The gradient", ["cross_entropy_gradient(X, y, w, b)"])
softmax = Exercise("softmax", "A stable softmax", ["stable_softmax(z)"])
regression = Exercise("regression", "Softmax regression", ["fit_softmax(X, y)"])
exercises = [sigmoid, gradient, softmax, regression]


def on(make_case, count=cases.CASES):
    return {"points": 1, "given": generators().map(make_case), "cases": count}


@sigmoid.check("sigmoid", **on(cases.scores))
def sigmoid_values(student, oracle, z):
    """The values are right"""
    expect.close(student(z), oracle.sigmoid(z), atol=cases.ATOL)


@sigmoid.check("sigmoid", **on(cases.large_scores))
def sigmoid_extremes(student, oracle, z):
    """The values are right near ±1000"""
    expect.close(student(z), oracle.sigmoid(z), atol=cases.ATOL)


@gradient.check("cross_entropy_gradient", **on(cases.model))
def gradient_values(student, oracle, X, y, w, b):
    """The gradient is right"""
    expect.close(student(X, y, w, b), oracle.cross_entropy_gradient(X, y, w, b), atol=cases.ATOL)


@gradient.check("cross_entropy_gradient", **on(cases.model))
def gradient_slopes(student, oracle, X, y, w, b):
    """The gradient agrees with central differences"""
    expect.close(student(X, y, w, b), oracle.cross_entropy_slopes(X, y, w, b), atol=cases.ATOL)


@softmax.check("stable_softmax", **on(cases.scores))
def softmax_values(student, oracle, z):
    """The values are right"""
    expect.close(student(z), oracle.stable_softmax(z), atol=cases.ATOL)


@softmax.check("stable_softmax", **on(cases.large_scores))
def softmax_extremes(student, oracle, z):
    """The values are right near ±1000"""
    expect.close(student(z), oracle.stable_softmax(z), atol=cases.ATOL)


@regression.check("fit_softmax", **on(cases.data_set, cases.FITS))
def regression_accuracy(student, oracle, X, y, X_test, y_test):
    """Held-out accuracy is on a par with scikit-learn's"""
    reached = cases.accuracy(student(X, y), X_test, y_test)
    baseline = cases.accuracy(oracle.fit_softmax(X, y), X_test, y_test)
    expect.that(reached >= baseline - cases.ACCURACY_MARGIN, "scikit-learn does better.")

import numpy as np

from grader import Exercise, Function, expect

from .data_sets import far_rings, near_rings
from .plots import expect_circle, expect_classes
from .strategies import circles_with_points, plane_sets
from .training import expect_parity, scores

lift = Exercise(
    "lift",
    "Lifting: a circle becomes a plane",
    ["lift(X)", "fit_circle(X, y)", Function("plot_circle_boundary(X, y, theta)", draws=True)],
)

SMALL = {"X": np.array([[3.0, 4.0], [-1.5, 0.5], [0.2, -2.0], [-0.5, -3.0]])}
PLOTS = {"given": circles_with_points, "cases": 2}
TRAINING_HINT = "Print the training accuracy as you go. On these rings it should come close to 1."


@lift.check("lift", points=8, examples=[SMALL], given=plane_sets, cases=8)
def values(student, oracle, X):
    """The columns are x₁, x₂ and x₁² + x₂²"""
    expect.close(student(X), oracle.lift(X))


@lift.check("fit_circle", points=7, given=near_rings, cases=1, seconds=30, hint=TRAINING_HINT)
def inner_ring(student, oracle, X, y, X_test, y_test):
    """With label 1 on the inner ring, held-out accuracy is on a par with scikit-learn"""
    expect_parity(student(X, y), oracle, X, y, X_test, y_test)


@lift.check("fit_circle", points=7, given=far_rings, cases=1, seconds=30, hint=TRAINING_HINT)
def off_centre(student, oracle, X, y, X_test, y_test):
    """With label 1 on the outer ring, far off centre, accuracy is on a par with scikit-learn"""
    expect_parity(student(X, y), oracle, X, y, X_test, y_test)


@lift.check("plot_circle_boundary", points=3, **PLOTS)
def plot_classes(student, oracle, X, y, theta):
    """The figure shows the points of both classes"""
    expect_classes(student(X, y, theta), X, y, predicted=scores(theta, X) >= 0)


@lift.check(
    "plot_circle_boundary",
    points=5,
    **PLOTS,
    hint="Work out the score on a grid that covers the data, and draw the contour where it is 0.",
)
def plot_contour(student, oracle, X, y, theta):
    """The figure shows the curve where the score is 0"""
    expect_circle(student(X, y, theta), X, theta)

"""Lifting, Cover's theorem and kernels in plain NumPy: a full answer to the `kernels` assignment.

Each row of X or S is a point, and labels are 0 or 1.
"""

from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LEARNING_RATE = 1.0
STEPS = 1000
GRID_LINES = 100


def lift(X: Array) -> Array:
    """Raise each point onto a paraboloid, where a plane cuts out a circle."""
    x1, x2 = X.T
    return np.column_stack([x1, x2, x1**2 + x2**2])


def circle_features(X: Array) -> Array:
    """The lifted points after a column of ones, which the bias θ₁ multiplies."""
    return np.column_stack([np.ones(len(X)), lift(X)])


def logistic_gradient(features: Array, y: Array, theta: Array) -> Array:
    probability = np.exp(-np.logaddexp(0, -features @ theta))
    return np.asarray(features.T @ (probability - y) / len(y))


def fit_circle(X: Array, y: Array) -> Array:
    """Logistic regression on the lifted points, by gradient descent from zero."""
    features = circle_features(X)
    theta = np.zeros(features.shape[1])
    for _ in range(STEPS):
        theta = theta - LEARNING_RATE * logistic_gradient(features, y, theta)
    return theta


def plot_circle_boundary(X: Array, y: Array, theta: Array) -> None:
    import matplotlib.pyplot as plt

    _, axes = plt.subplots()
    for label in np.unique(y):
        axes.scatter(*X[y == label].T, label=f"y = {label}")
    x1, x2 = np.meshgrid(
        np.linspace(*axes.get_xlim(), GRID_LINES), np.linspace(*axes.get_ylim(), GRID_LINES)
    )
    scores = circle_features(np.column_stack([x1.ravel(), x2.ravel()])) @ theta
    axes.contour(x1, x2, scores.reshape(x1.shape), levels=[0], colors="black")
    axes.set(xlabel="x₁", ylabel="x₂", aspect="equal")
    axes.legend()


def square_features(X: Array) -> Array:
    """Every product of x₁ and x₂ in which neither has a power above 2."""
    x1, x2 = X.T
    return np.column_stack(
        [np.ones(len(X)), x1, x2, x1 * x2, x1**2, x2**2, x1**2 * x2, x1 * x2**2, x1**2 * x2**2]
    )


def cover_probability(N: int, D: int) -> float:
    """The share of the labellings of N points in D dimensions that are separable."""
    return sum(comb(N - 1, k) for k in range(D)) / 2.0 ** (N - 1)


def is_separable(X: Array, y: Array) -> bool:
    """Is there a w with w·x > 0 for every point of label 1, and w·x < 0 for the others?

    Such a w can be scaled until every margin is at least 1, and that is a linear programme.
    """
    from scipy.optimize import linprog

    mirrored = np.where(y[:, np.newaxis], -X, X)
    no_cost = np.zeros(X.shape[1])
    found = linprog(no_cost, A_ub=mirrored, b_ub=-np.ones(len(X)), bounds=(None, None))
    return bool(found.success)


def polynomial_kernel(S: Array, degree: int) -> Array:
    return np.asarray((S @ S.T) ** degree)


def gaussian_kernel(S: Array, variances: Array) -> Array:
    differences = S[:, np.newaxis] - S
    return np.asarray(np.exp(-0.5 * np.sum(differences**2 / variances, axis=-1)))


def kernel_classify(X_train: Array, y_train: Array, X_test: Array, variances: Array) -> Array:
    """Each training point votes for its label, with its similarity to the test point as weight."""
    m = len(X_train)
    similarity = gaussian_kernel(np.vstack([X_train, X_test]), variances)[m:, :m]
    one_hot = y_train[:, np.newaxis] == np.unique(y_train)
    return np.asarray(np.argmax(similarity @ one_hot, axis=1))


# The rest is not homework: it is what the checks measure an answer against.


def sklearn_circle_accuracy(X: Array, y: Array, X_test: Array, y_test: Array) -> float:
    from sklearn.linear_model import LogisticRegression

    return float(LogisticRegression().fit(lift(X), y).score(lift(X_test), y_test))


def svc_accuracy(X: Array, y: Array, X_test: Array, y_test: Array, variances: Array) -> float:
    """scikit-learn's RBF kernel is ours once each feature is divided by its deviation."""
    from sklearn.svm import SVC

    deviations = np.sqrt(variances)
    return float(SVC(gamma=0.5).fit(X / deviations, y).score(X_test / deviations, y_test))


def descent_path(X: Array, y: Array, rate: float, steps: int) -> Array:
    """θ after each step of gradient descent from zero: (steps, 4)."""
    features = circle_features(X)
    path = [np.zeros(features.shape[1])]
    for _ in range(steps):
        path.append(path[-1] - rate * logistic_gradient(features, y, path[-1]))
    return np.array(path[1:])

"""Judge a fitted circle by its accuracy alone: a perceptron or least squares will do."""

import numpy as np

from grader import expect

ACCURACY_MARGIN = 0.03


def scores(theta, X):
    return theta[0] + X @ theta[1:3] + theta[3] * np.sum(X**2, axis=1)


def expect_parity(theta, oracle, X, y, X_test, y_test):
    expect.that(np.isfinite(theta), "The fitted parameters are not finite.", actual=theta)
    baseline = oracle.sklearn_circle_accuracy(X, y, X_test, y_test)
    downhill, uphill = oracle.descent_path(X, y, 0.1, 400), oracle.descent_path(X, y, -0.3, 100)

    def accuracy(theta):
        return np.mean((scores(theta, X_test) >= 0) == y_test)

    def on_a_par(theta):
        return accuracy(theta) >= baseline - ACCURACY_MARGIN

    expect.that(
        on_a_par(theta),
        "On held-out data your accuracy is {reached:.1%}, and scikit-learn's is {baseline:.1%}.",
        mistake=_mistake(theta, on_a_par, downhill, uphill),
        reached=accuracy(theta),
        baseline=baseline,
    )


def _mistake(theta, on_a_par, downhill, uphill):
    """What went wrong in training, if the parameters leave no doubt."""
    if np.count_nonzero(theta) < 3:
        return None
    gap = np.linalg.norm(downhill - theta, axis=1).min()
    if gap < 0.1 and _cosines(downhill, theta).max() > 0.98:
        return "too-few-steps"
    if _cosines(uphill, theta).max() > 0.999:
        return "ascent"
    if on_a_par(-theta):
        return "sides-reversed"
    if on_a_par(np.roll(theta, 1)):
        return "bias-last"
    if theta[0] == 0:
        return "bias-never-updated"
    return "not-lifted" if theta[3] == 0 else None


def _cosines(path, theta):
    return path @ theta / (np.linalg.norm(path, axis=1) * np.linalg.norm(theta))

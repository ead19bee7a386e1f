"""Each function makes one case from a NumPy generator. All three tools draw from these."""

import numpy as np

CASES = 20
FITS = 2
ATOL = 1e-6
ACCURACY_MARGIN = 0.03


def scores(rng):
    return {"z": rng.normal(scale=3, size=rng.integers(2, 9, size=2)).round(1)}


def large_scores(rng):
    z = scores(rng)["z"]
    return {"z": z + np.resize([1000, -1000], (len(z), 1))}


def model(rng):
    m, n = rng.integers(5, 12), rng.integers(2, 5)
    X, w = rng.normal(size=(m, n)).round(1), rng.normal(size=n).round(1)
    return {"X": X, "y": rng.integers(2, size=m), "w": w, "b": round(rng.normal(), 1)}


def data_set(rng):
    """Three overlapping classes: 300 rows to fit, and 1,000 to test on."""
    y = rng.permutation(1300) % 3
    X = 2 * np.eye(3, 4)[y] + rng.normal(size=(len(y), 4))
    return {"X": X[:300], "y": y[:300], "X_test": X[300:], "y_test": y[300:]}


def accuracy(fitted, X, y):
    W, b = fitted
    return np.mean(np.argmax(X @ W.T + b, axis=1) == y)

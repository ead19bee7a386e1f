"""Data to fit: standardised, uncorrelated, unbalanced and not separable.

So any sound optimiser reaches the optimum, and one that ignores the bias or stops early cannot.
"""

import numpy as np
from hypothesis import strategies as st

from grader import generators

TRAINING_ROWS = 200
TEST_ROWS = 2000


def whitened(X, like):
    """X in the coordinates where `like` has zero mean and the identity as covariance."""
    variances, axes = np.linalg.eigh(np.cov(like.T, bias=True))
    return ((X - like.mean(axis=0)) @ (axes / np.sqrt(variances)) @ axes.T).round(2)


def two_classes(rng, n):
    direction = rng.choice([-1, 1], n) * rng.uniform(0.5, 1, n)
    direction /= np.linalg.norm(direction)
    rare = rng.integers(2)

    def sample(m):
        X = rng.normal(size=(m, n))
        X = whitened(X, X)
        X = X[np.argsort(X @ direction)]
        chance = (1 + np.tanh(1.4 * X @ direction - 1.1)) / 2
        # Deal the rare label out evenly, not by coin: luck could make the classes separable.
        is_rare = np.diff(np.floor(np.cumsum(chance) + rng.random()), prepend=0)
        order = rng.permutation(m)
        return X[order], np.where(is_rare, rare, 1 - rare)[order]

    (X, y), (X_test, y_test) = sample(TRAINING_ROWS), sample(TEST_ROWS)
    return {"X": X, "y": y, "X_test": X_test, "y_test": y_test}


def three_classes(rng):
    from sklearn.datasets import make_classification

    X, y = make_classification(
        n_samples=TRAINING_ROWS + TEST_ROWS,
        n_features=4,
        n_informative=4,
        n_redundant=0,
        n_classes=3,
        n_clusters_per_class=1,
        weights=[0.7, 0.15, 0.15],
        class_sep=2.5,
        flip_y=0,
        random_state=int(rng.integers(2**31)),
    )
    # Give an exact share of each class another label, so that the optimum is always finite.
    for members in [np.flatnonzero(y == label) for label in range(3)]:
        y[members[5::20]] += 1
        y[members[15::20]] += 2
    y = rng.permutation(3)[y % 3]
    X = whitened(X, X[:TRAINING_ROWS])
    train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
    return {"X": X[train], "y": y[train], "X_test": X[test], "y_test": y[test]}


two_class_data = st.builds(two_classes, generators(), st.integers(3, 4))
three_class_data = generators().map(three_classes)

"""Small, rounded cases. Sizes all differ and biases are not 0, so that no mix-up stays hidden."""

import numpy as np
from hypothesis import strategies as st

from grader import generators, sizes


def rounded(rng, limit, shape=None):
    return rng.uniform(-limit, limit, shape).round(1)


def nonzero(rng, low, high, shape=None):
    return (rng.choice([-1, 1], shape) * rng.uniform(low, high, shape)).round(1)


def labels(rng, m, classes=2):
    """Every class occurs."""
    return rng.permutation(np.append(np.arange(classes), rng.integers(classes, size=m - classes)))


def rows(rng, m, n, wanted):
    """m random rows, of those for which `wanted` holds."""
    X = np.empty((0, n))
    while len(X) < m:
        candidates = rounded(rng, 2, (100, n))
        X = np.vstack([X, candidates[wanted(candidates)]])
    return X[:m]


def binary_model(rng, shape):
    """Scores stay within ±3, where an epsilon in a logarithm cannot matter, and away from 0."""
    n, m = sorted(shape)
    w, b = nonzero(rng, 0.3, 1, n), float(nonzero(rng, 0.3, 0.9))
    X = rows(rng, m, n, lambda X: (abs(X @ w + b) > 0.305) & (abs(X @ w + b) < 3))
    return {"X": X, "y": labels(rng, m), "w": w, "b": b}


def binary_prediction(rng, shape):
    """Scores come close to the threshold, but not within a rounding error of it."""
    n, m = sorted(shape)
    w, b = nonzero(rng, 0.3, 1, n), float(nonzero(rng, 0.3, 0.9))
    X = rows(rng, m, n, lambda X: abs(abs(X @ w + b) - 0.25).round(2) % 0.25 > 0)
    return {"X": X, "w": w, "b": b}


def multiclass_model(rng, m, n, K):
    """Scores stay within ±1.5, so no probability is tiny, and the best two never tie."""
    W = np.column_stack([rng.choice(np.arange(-9, 10), K, replace=False) for _ in range(n)]) / 10
    b = rng.choice([-0.7, -0.4, -0.2, 0.3, 0.5, 0.8], K, replace=False)

    def moderate(X):
        scores = np.sort(X @ W.T + b)
        return (abs(scores).max(axis=1) < 1.5) & (scores[:, -1] - scores[:, -2] > 0.005)

    return {"X": rows(rng, m, n, moderate), "y": labels(rng, m, K), "W": W, "b": b}


def line(rng):
    """A slope far from 0 and ±1 and an intercept far from 0: a wrong formula is another line."""
    w2 = nonzero(rng, 1.7, 2.2)
    w1, b = (w2 * nonzero(rng, 0.4, 0.6)).round(1), (w2 * nonzero(rng, 0.7, 0.9)).round(1)
    return {"w": np.array([w1, w2]), "b": float(b)}


def line_and_positions(rng, size):
    return {**line(rng), "x1": rounded(rng, 3, size)}


def line_and_points(rng):
    """Two classes that reach all four corners, with two points of each on the wrong side."""
    case = line(rng)
    grid = np.stack(np.meshgrid(np.linspace(-2, 2, 6), np.linspace(-2, 2, 5)), -1).reshape(-1, 2)
    X = rng.permutation(grid + rng.uniform(-0.3, 0.3, grid.shape)).round(2)
    order = np.argsort(X @ case["w"] + case["b"])
    y = (X @ case["w"] + case["b"] > 0).astype(int)
    y[order[len(y) - y.sum() + np.array([-2, -1, 0, 1])]] ^= 1
    return {"X": X, "y": y, **case}


def curve_data(rng, shape):
    """|wx| stays within 3, where an epsilon in a logarithm cannot matter."""
    m, count = shape
    ws = np.sort(rng.choice(np.arange(-20, 21), count, replace=False)) / 10
    return {"x": nonzero(rng, 0.2, 1.5, m), "y": labels(rng, m), "ws": ws}


def one_sided_data(rng, m):
    """Labels follow the sign of x, so MSE levels off as w falls, which no convex curve does."""
    x = nonzero(rng, 0.6, 1, m)
    return {"x": x, "y": (x > 0).astype(int), "ws": np.linspace(-4, 4, 9)}


def plotted_data(rng):
    """|wx| stays within 6 all the way to w = ±10. One odd label makes the curves lopsided."""
    x = nonzero(rng, 0.3, 0.6, 5)
    y = (x > 0).astype(int)
    y[0] ^= 1
    return {"x": x, "y": y}


def _several_classes(rng, shape, extra_rows):
    n, K = shape
    return multiclass_model(rng, max(shape) + extra_rows, n, K)


def _scores(limit, shapes):
    return st.builds(lambda rng, shape: {"z": rounded(rng, limit, shape)}, generators(), shapes)


def _far_apart(rng, shape):
    offsets = rng.permutation([-2000, 0, 1000, 3000])[: shape[0], np.newaxis]
    return {"z": rounded(rng, 3, shape) + offsets}


vectors = _scores(8, sizes(1, 3, 6))
arrays = _scores(8, sizes(1) | sizes(2, 2, 4))
moderate_vectors = _scores(3, sizes(1, 2, 6))
moderate_arrays = _scores(3, sizes(1, 2, 6) | sizes(2, 2, 5))
far_apart_rows = st.builds(_far_apart, generators(), sizes(2, 2, 4))
binary_models = st.builds(binary_model, generators(), sizes(2, 2, 7))
binary_predictions = st.builds(binary_prediction, generators(), sizes(2, 2, 8))
multiclass_models = st.builds(_several_classes, generators(), sizes(2, 2, 5), st.integers(1, 3))
lines = st.builds(line_and_positions, generators(), st.integers(3, 5))
lines_with_points = generators().map(line_and_points)
curves = st.builds(curve_data, generators(), sizes(2, 2, 6))
one_sided_curves = st.builds(one_sided_data, generators(), st.integers(2, 6))
plotted_curves = generators().map(plotted_data)

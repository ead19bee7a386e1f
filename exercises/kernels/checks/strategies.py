"""Small, rounded cases. Sizes all differ and no value is 0 or ±1, so no mix-up stays hidden."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from grader import generators, sizes


def nonzero(rng, low, high, shape=None):
    return (rng.choice([-1, 1], shape) * rng.uniform(low, high, shape)).round(1)


def plane_points(rng, m):
    return {"X": np.column_stack([nonzero(rng, 1.2, 3, m), nonzero(rng, 0.2, 0.8, m)])}


def circle_and_points(rng):
    """A circle off both axes and both diagonals, so that a wrong formula gives another circle."""
    centre = rng.choice([-1, 1]) * np.array([rng.uniform(0.5, 0.6), -rng.uniform(0.25, 0.35)])
    radius = rng.uniform(0.8, 0.9)
    theta = rng.choice([-1.2, 1.2]) * np.array([centre @ centre - radius**2, *(-2 * centre), 1])
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False) + rng.uniform(0, 0.2, 24)
    outside = np.arange(24) % 2 == 0
    # The points are not centred on the circle, or a transposed grid would give the same picture.
    distances = np.where(outside, 1.3 + 0.25 * np.cos(angles), 0.45)
    distances += rng.uniform(-0.1, 0.1, 24)
    X = centre + distances[:, np.newaxis] * np.column_stack([np.cos(angles), np.sin(angles)])
    y = (outside == (theta[3] > 0)).astype(int)
    y[:2] ^= 1  # so that colouring by the prediction is not colouring by y
    order = rng.permutation(24)
    return {"X": X[order].round(2), "y": y[order], "theta": theta.round(2)}


def labelled_points(rng, shape, separable):
    """Separable by a wide margin, or far from separable: a perceptron can tell, too."""
    n, m = shape[0], sum(shape)
    w = nonzero(rng, 0.5, 1, n)
    candidates = nonzero(rng, 0.2, 2, (200, n))
    mirrored = candidates[candidates @ w > 0.8][:m]
    if not separable:
        mirrored[-1] = -mirrored[:-1].mean(axis=0).round(2)
    y = rng.permutation(np.arange(m) % 2)
    return {"X": mirrored * (2 * y - 1)[:, np.newaxis], "y": y}


def general_position(rng, N, D):
    """No D of the points come close to linear dependence, so every margin is comfortable."""
    subsets = list(combinations(range(N), D))
    while True:
        X = rng.normal(size=(N, D))
        X /= np.linalg.norm(X, axis=1, keepdims=True)
        if np.abs(np.linalg.det(X[subsets])).min() > 0.35:
            return {"X": X.round(2)}


def points_and_degree(rng, shape, degree):
    return {"S": nonzero(rng, 0.2, 1.6, shape), "degree": degree}


def points_and_variances(rng, shape):
    """Distinct points, close enough that no entry of the Gram matrix vanishes."""
    N, n = shape
    S = np.column_stack([rng.choice(np.arange(-9, 10), N, replace=False) for _ in range(n)]) / 10
    return {"S": S, "variances": rng.choice([0.4, 0.7, 1.5, 2.5, 3.0], n, replace=False)}


plane_sets = st.builds(plane_points, generators(), st.integers(4, 7))
circles_with_points = generators().map(circle_and_points)
counts = sizes(2, 2, 16).map(lambda pair: {"N": max(pair), "D": min(pair)})
labelled_sets = st.builds(labelled_points, generators(), sizes(2, 2, 5), st.booleans())
spread_sets = st.builds(general_position, generators(), st.just(5), st.just(3))
gram_shapes = sizes(2, 2, 5).filter(lambda shape: shape[0] > 2)
polynomial_cases = st.builds(points_and_degree, generators(), gram_shapes, st.integers(2, 5))
gaussian_cases = st.builds(points_and_variances, generators(), gram_shapes)

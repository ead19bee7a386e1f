"""Other names, float32, small epsilons, a random search, and noisy descent from a random start."""

from fractions import Fraction
from math import factorial

import matplotlib.pyplot as plt
import numpy as np


def train(features, target, epochs=150, batch=32, rate=0.3):
    weights = 0.1 * np.random.randn(features.shape[1])
    for _ in range(epochs):
        for rows in np.array_split(np.random.permutation(len(target)), len(target) // batch):
            p = 1 / (1 + np.exp(-np.clip(features[rows] @ weights, -30, 30)))
            weights -= rate * (features[rows].T @ (p - target[rows]) / len(rows) + 1e-4 * weights)
    return weights


def lift(points):
    return np.column_stack([points, (points**2).sum(1)]).astype(np.float32)


def fit_circle(points, target, **settings):
    features = np.column_stack([np.ones(len(points)), lift(points)])
    return tuple(train(features, target, **settings))


def plot_circle_boundary(points, target, weights, cells=120):
    u, v = np.meshgrid(np.linspace(-3, 3, cells), np.linspace(-3, 3, cells))
    scores = weights[0] + lift(np.c_[u.ravel(), v.ravel()]) @ weights[1:]
    plt.imshow(scores.reshape(u.shape) >= 0, extent=(-3, 3, -3, 3), origin="lower")
    for label, marker in enumerate("s^"):
        plt.scatter(*points[target == label].T, marker=marker, color="white")
    plt.show()


def square_features(points):
    out = np.ones((len(points), 9), dtype=np.float32)
    out[:, 1:3] = points
    out[:, 3] = points.prod(1)
    out[:, 4:6] = points**2
    out[:, 6:] = out[:, [3]] * out[:, 1:4]
    return out


def cover_probability(points, dimensions):
    n = points - 1
    ways = (
        factorial(n) // factorial(k) // factorial(n - k) for k in range(min(dimensions, points))
    )
    return Fraction(sum(ways), 2**n)


def is_separable(points, target, tries=20_000):
    normals = np.random.randn(tries, points.shape[1])
    return int(((normals @ points.T > 0) == target).all(1).any())


def polynomial_kernel(points, power=2):
    return (points @ points.T).astype(np.float32) ** power


def gaussian_kernel(points, spread, jitter=1e-6):
    scaled = points / np.sqrt(spread + 1e-8)
    norms = (scaled**2).sum(1)
    distances = np.maximum(norms[:, None] + norms - 2 * scaled @ scaled.T, 0)
    return np.exp(-distances / 2) + jitter * np.eye(len(points))


def kernel_classify(known, target, unknown, spread):
    gram = gaussian_kernel(np.concatenate([known, unknown]), spread)[:, : len(known)]
    weights = train(gram[: len(known)], target, epochs=50)
    return (gram[len(known) :] @ weights >= 0).astype(int).reshape(-1, 1)

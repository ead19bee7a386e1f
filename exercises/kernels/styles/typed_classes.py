"""Typed classes, unseeded random starts, kernel logistic regression and a saved two-panel plot."""

from __future__ import annotations

import io
from dataclasses import dataclass
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp


@dataclass(frozen=True)
class LogisticModel:
    weights: np.ndarray

    @classmethod
    def fit(cls, features: np.ndarray, y: np.ndarray, l2: float, steps: int) -> LogisticModel:
        design = np.insert(features, 0, 1.0, axis=1)
        rate = 1 / (np.linalg.norm(design, 2) ** 2 / (4 * len(y)) + l2)
        weights = previous = np.random.default_rng().normal(0, 0.01, design.shape[1])
        for t in range(steps):
            ahead = weights + t / (t + 3) * (weights - previous)
            error = np.exp(-np.logaddexp(0, -design @ ahead)) - y
            previous, weights = weights, ahead - rate * (error @ design / len(y) + l2 * ahead)
        return cls(weights)

    def score(self, features: np.ndarray) -> np.ndarray:
        return self.weights[0] + features @ self.weights[1:]


def lift(X: np.ndarray) -> np.ndarray:
    return np.concatenate([X, np.sum(X * X, axis=-1, keepdims=True)], axis=-1)


def fit_circle(X: np.ndarray, y: np.ndarray, *, steps: int = 1000) -> tuple[float, ...]:
    return tuple(LogisticModel.fit(lift(X), y, 1e-5, steps).weights)


def plot_circle_boundary(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> None:
    u, v = np.meshgrid(*np.linspace(X.min(axis=0) - 0.5, X.max(axis=0) + 0.5, 150).T)
    score = LogisticModel(np.asarray(theta)).score(lift(np.stack([u, v], axis=-1)))
    fig = plt.figure(figsize=(9, 4))
    fig.add_subplot(1, 2, 1, projection="3d").scatter(*lift(X).T, c=y)
    plane = fig.add_subplot(1, 2, 2)
    plane.contourf(u, v, score, levels=12, alpha=0.3)
    plane.contour(u, v, score, levels=[0], colors="black")
    plane.scatter(*X.T, c=y)
    fig.savefig(io.BytesIO(), format="png", dpi=60)
    plt.close(fig)


def square_features(X: np.ndarray) -> np.ndarray:
    exponents = np.array([[0, 1, 0, 1, 2, 0, 2, 1, 2], [0, 0, 1, 1, 0, 2, 1, 2, 2]])
    return np.prod(X[:, :, None] ** exponents, axis=1)


@cache
def binomial_row(n: int) -> tuple[int, ...]:
    row = [1]
    for k in range(n):
        row.append(row[-1] * (n - k) // (k + 1))
    return tuple(row)


def cover_probability(N: int, D: int) -> float:
    return sum(binomial_row(N - 1)[:D]) / (1 << (N - 1))


def is_separable(X: np.ndarray, y: np.ndarray) -> bool:
    sides = LinearConstraint(X, np.where(y == 1, 1, -np.inf), np.where(y == 1, np.inf, -1))
    return milp(np.zeros(X.shape[1]), constraints=sides, bounds=Bounds(-np.inf, np.inf)).success


def polynomial_kernel(S: np.ndarray, degree: int, offset: float = 0.0) -> np.ndarray:
    return (S @ S.T + offset) ** degree


def gaussian_kernel(S: np.ndarray, variances: np.ndarray, T: np.ndarray | None = None):
    gaps = S[:, None] - (S if T is None else T)
    return np.exp(-np.square(gaps) @ (0.5 / variances))


def kernel_classify(X_train, y_train, X_test, variances, *, steps: int = 400) -> np.ndarray:
    values, vectors = np.linalg.eigh(gaussian_kernel(X_train, variances))
    kept = values > 1e-8
    basis = vectors[:, kept] / np.sqrt(values[kept])
    model = LogisticModel.fit(basis * values[kept], y_train, 0.2 / len(y_train), steps)
    scores = model.score(gaussian_kernel(X_test, variances, X_train) @ basis)
    return (scores >= 0).astype(np.uint8)

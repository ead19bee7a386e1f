"""Typed dataclasses, mini-batch Adam from an unseeded random start, and saved, closed figures."""

from __future__ import annotations

import io
from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np

sigmoid_proof = r"""
Write $g(z) = \frac{e^z}{1+e^z}$. By the quotient rule,
$$g'(z) = \frac{e^z(1+e^z) - e^{2z}}{(1+e^z)^2} = \frac{e^z}{1+e^z}\cdot\frac{1}{1+e^z}
= g(z)(1-g(z)).$$
"""

gradient_proof = r"""
For one sample, $\frac{\partial L}{\partial f} = -\frac{y}{f} + \frac{1-y}{1-f}$, so
$$\frac{\partial L}{\partial w_j} = \frac{\partial L}{\partial f}\, f(1-f)\, x_j
= \frac{f-y}{f(1-f)}\, f(1-f)\, x_j = (f-y)\, x_j.$$
The mean over samples is $\frac{1}{m} X^\top (f-y)$.
"""


@dataclass
class Parameter:
    value: np.ndarray
    mean: np.ndarray | float = 0.0
    square: np.ndarray | float = 0.0

    def step(self, gradient: np.ndarray, rate: float, t: int) -> None:
        self.mean = 0.9 * self.mean + 0.1 * gradient
        self.square = 0.99 * self.square + 0.01 * gradient**2
        scale = np.sqrt(self.square / (1 - 0.99**t)) + 1e-8
        self.value = self.value - rate * self.mean / (1 - 0.9**t) / scale


@dataclass(frozen=True)
class Adam:
    rate: float = 0.05
    steps: int = 1500
    batch_size: int = 64

    def fit(self, gradient, X: np.ndarray, y: np.ndarray, outputs: tuple[int, ...]):
        rng = np.random.default_rng()
        weights = Parameter(rng.normal(0, 0.1, (*outputs, X.shape[1])))
        bias = Parameter(rng.normal(0, 0.1, outputs))
        for t in range(1, self.steps + 1):
            batch = rng.integers(len(y), size=self.batch_size)
            slopes = gradient(X[batch], y[batch], weights.value, bias.value)
            for parameter, slope in zip((weights, bias), slopes, strict=False):
                parameter.step(slope, self.rate * (1 - t / self.steps), t)
        return weights.value, bias.value


def export(fig: plt.Figure) -> None:
    fig.savefig(io.BytesIO(), format="png", dpi=60)
    plt.close(fig)


def sigmoid(z: np.ndarray | float) -> np.ndarray:
    small = np.exp(-np.abs(z))
    return np.where(np.asarray(z) >= 0, 1, small) / (1 + small)


def sigmoid_derivative(z: np.ndarray | float) -> np.ndarray:
    small = np.exp(-np.abs(z))
    return small / (1 + small) ** 2


def cross_entropy(X, y, w, b, eps: float = 1e-7) -> float:
    p = sigmoid(X @ w + b).clip(eps, 1 - eps)
    return float(-np.where(y == 1, np.log(p), np.log1p(-p)).mean())


def cross_entropy_gradient(X, y, w, b) -> tuple[np.ndarray, float]:
    delta = (sigmoid(X @ w + b) - y) / len(y)
    return delta @ X, delta.sum()


def fit_logistic(X, y, optimiser: Adam = Adam()) -> tuple[np.ndarray, float]:
    w, b = optimiser.fit(cross_entropy_gradient, X, y, ())
    return w, float(b)


def predict_logistic(X, w, b, threshold: float = 0.5) -> np.ndarray:
    return (sigmoid(X @ w + b) >= threshold).astype(np.uint8)


def decision_boundary(w, b, x1) -> np.ndarray:
    return -(b + w[0] * np.asarray(x1)) / w[1]


def plot_decision_boundary(X, y, w, b) -> None:
    low, high = X.min(axis=0) - 1, X.max(axis=0) + 1
    u, v = np.meshgrid(*np.linspace(low, high, 150).T)
    p = sigmoid(w[0] * u + w[1] * v + b)
    fig, ax = plt.subplots()
    fig.colorbar(ax.contourf(u, v, p, levels=20, cmap="RdBu", alpha=0.4))
    ax.contour(u, v, p, levels=[0.5], colors="black")
    for label, marker in enumerate("o^"):
        ax.scatter(*X[y == label].T, marker=marker, label=f"class {label}")
    ax.legend()
    export(fig)


def loss_curves(x, y, ws) -> tuple[list[float], list[float]]:
    mse = [float(np.mean((sigmoid(w * x) - y) ** 2)) for w in ws]
    return mse, [cross_entropy(x[:, None], y, np.array([w]), 0.0) for w in ws]


def plot_loss_curves(x, y) -> None:
    ws = np.linspace(-10, 10, 300)
    fig, left = plt.subplots()
    for ax, curve, colour in zip(
        (left, left.twinx()), loss_curves(x, y, ws), ("C0", "C1"), strict=False
    ):
        ax.plot(ws, curve, color=colour)
        ax.plot(ws[np.argmin(curve)], min(curve), "*", color=colour)
    left.axvline(0, color="grey", linestyle=":")
    export(fig)


def naive_softmax(z: np.ndarray) -> np.ndarray:
    return np.exp(z) / np.exp(z).sum()


def softmax(z: np.ndarray, temperature: float = 1.0) -> np.ndarray:
    powers = np.exp((z - z.max(axis=-1, keepdims=True)) / temperature)
    return powers / powers.sum(axis=-1, keepdims=True)


def softmax_loss(X, y, W, b, eps: float = 1e-7) -> float:
    picked = np.take_along_axis(softmax(X @ W.T + b), y[:, None], axis=1)
    return float(-np.log(picked.clip(eps, 1)).mean())


def softmax_gradient(X, y, W, b) -> tuple[np.ndarray, np.ndarray]:
    delta = (softmax(X @ W.T + b) - (y[:, None] == np.arange(len(b)))) / len(y)
    return delta.T @ X, delta.sum(axis=0)


def fit_softmax(X, y, optimiser: Adam = Adam()) -> tuple[np.ndarray, np.ndarray]:
    return optimiser.fit(softmax_gradient, X, y, (int(y.max()) + 1,))


def predict_softmax(X, W, b) -> np.ndarray:
    return softmax(X @ W.T + b).argmax(axis=-1)

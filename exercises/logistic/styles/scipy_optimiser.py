"""The SciPy that is allowed (minimize, logsumexp), a tiny L2 term, and numerical derivatives."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import approx_fprime, minimize
from scipy.special import logsumexp

sigmoid_proof = r"""
\begin{align}
g'(z) &= -(1+e^{-z})^{-2} \cdot (-e^{-z}) \\
      &= \frac{e^{-z}}{(1+e^{-z})^2} \\
      &= g(z)\left(1-g(z)\right)
\end{align}
"""
gradient_proof = r"""
\begin{align}
\frac{\partial J}{\partial w_j}
 &= -\frac{1}{m}\sum_{i=1}^m \left[\frac{y_i}{f_i} - \frac{1-y_i}{1-f_i}\right] f_i(1-f_i) x_{ij} \\
 &= \frac{1}{m}\sum_{i=1}^m (f_i-y_i) x_{ij}
\end{align}
"""


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


def sigmoid_derivative(z, h=1e-4):
    return (sigmoid(z + h) - sigmoid(z - h)) / (2 * h)


def cross_entropy(X, y, w, b, l2=1e-4):
    return np.logaddexp(0, (1 - 2 * y) * (X @ w + b)).mean() + l2 * (w @ w)


def cross_entropy_gradient(X, y, w, b):
    slopes = approx_fprime(np.append(w, b), lambda t: cross_entropy(X, y, t[:-1], t[-1]))
    return slopes[:-1], slopes[-1:]


def fit_logistic(X, y):
    start = np.random.default_rng().normal(size=X.shape[1] + 1)
    best = minimize(lambda t: cross_entropy(X, y, t[:-1], t[-1], l2=0.005), start).x
    return best[:-1], best[-1]


def predict_logistic(X, w, b):
    return np.heaviside(X @ w + b, 1)


def decision_boundary(w, b, x1):
    return np.polyval([-w[0] / w[1], -b / w[1]], x1)


def plot_decision_boundary(X, y, w, b):
    figure, axes = plt.subplots()
    u, v = np.meshgrid(*(np.linspace(x.min() - 1, x.max() + 1, 60) for x in X.T))
    f = sigmoid(w[0] * u + w[1] * v + b)
    figure.colorbar(axes.contourf(u, v, f, 25, cmap="RdBu"))
    axes.contour(u, v, f, levels=[0.5])
    axes.scatter(*X.T, c=y, edgecolor="white")
    return figure, axes


def loss_curves(x, y, ws):
    z = np.multiply.outer(ws, x)
    return np.array([((sigmoid(z) - y) ** 2).mean(1), np.logaddexp(0, (1 - 2 * y) * z).mean(1)])


def plot_loss_curves(x, y):
    ws = np.linspace(-10, 10, 400)
    figure, panels = plt.subplots(2, 1, sharex=True)
    for axes, losses in zip(panels, loss_curves(x, y, ws), strict=True):
        axes.plot(ws, losses)
        axes.axvline(ws[np.argmin(losses)], linestyle=":")
    plt.close(figure)
    return figure


def naive_softmax(z):
    return np.e**z / sum(np.e**z)


def stable_softmax(z, axis=-1):
    return np.exp(z - logsumexp(z, axis=axis, keepdims=True))


def softmax_loss(X, y, W, b, l2=1e-5):
    Z = X @ W.T + b
    return np.mean(logsumexp(Z, axis=1) - Z[range(len(y)), y]) + l2 * np.sum(W**2)


def softmax_gradient(X, y, W, b, l2=1e-5):
    error = (stable_softmax(X @ W.T + b) - np.eye(len(W))[y]) / len(y)
    return np.einsum("ik,ij->kj", error, X) + 2 * l2 * W, error.sum(axis=0, keepdims=True)


def fit_softmax(X, y):
    K = y.max() + 1

    def unpacked(theta):
        return theta[K:].reshape(K, -1), theta[:K]

    start = np.random.default_rng().normal(size=K * (X.shape[1] + 1))
    found = minimize(lambda t: softmax_loss(X, y, *unpacked(t), l2=0.005), start, method="L-BFGS-B")
    return unpacked(found.x)


def predict_softmax(X, W, b):
    return np.argsort(X @ W.T + b)[:, -1]

"""A complete answer to the `logistic` assignment as a module: grade examples/logistic_module.py"""

import matplotlib.pyplot as plt
import numpy as np


def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))


def sigmoid_derivative(z):
    return sigmoid(z) * (1 - sigmoid(z))


sigmoid_proof = """
g'(z) = e^(-z) / (1 + e^(-z))^2
      = 1 / (1 + e^(-z)) * e^(-z) / (1 + e^(-z))
      = g(z) * (1 - g(z))
"""


def cross_entropy(X, y, w, b):
    z = X @ w + b
    return np.mean(y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z))


def cross_entropy_gradient(X, y, w, b):
    error = sigmoid(X @ w + b) - y
    return X.T @ error / len(y), error.mean()


gradient_proof = """
For one sample, by the chain rule:

∂L/∂w_j = (-y/f + (1 - y)/(1 - f)) * f * (1 - f) * x_j
        = (-y * (1 - f) + (1 - y) * f) * x_j
        = (f - y) * x_j
"""


def descend(gradient, X, y, weights, bias, rate=0.5, steps=500):
    for _ in range(steps):
        d_weights, d_bias = gradient(X, y, weights, bias)
        weights, bias = weights - rate * d_weights, bias - rate * d_bias
    return weights, bias


def fit_logistic(X, y):
    return descend(cross_entropy_gradient, X, y, np.zeros(X.shape[1]), 0.0)


def predict_logistic(X, w, b):
    return (X @ w + b >= 0).astype(int)


def decision_boundary(w, b, x1):
    return -(w[0] * x1 + b) / w[1]


def plot_decision_boundary(X, y, w, b):
    figure, axes = plt.subplots()
    axes.scatter(X[:, 0], X[:, 1], c=y, cmap="coolwarm")
    ends = np.array([X[:, 0].min(), X[:, 0].max()])
    axes.plot(ends, decision_boundary(w, b, ends), color="black")
    return figure


def loss_curves(x, y, ws):
    z = np.outer(ws, x)
    return np.mean((sigmoid(z) - y) ** 2, axis=1), np.mean(np.logaddexp(0, z) - y * z, axis=1)


def plot_loss_curves(x, y):
    ws = np.linspace(-10, 10, 200)
    figure, panels = plt.subplots(1, 2, figsize=(9, 4))
    for axes, losses, title in zip(panels, loss_curves(x, y, ws), ("MSE", "CE"), strict=True):
        axes.plot(ws, losses)
        axes.set(title=title, xlabel="w")
    return figure


def naive_softmax(z):
    return np.exp(z) / np.exp(z).sum()


def stable_softmax(z):
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def softmax_loss(X, y, W, b):
    scores = X @ W.T + b
    return np.mean(np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(y)), y])


def softmax_gradient(X, y, W, b):
    error = stable_softmax(X @ W.T + b)
    error[np.arange(len(y)), y] -= 1
    return error.T @ X / len(y), error.mean(axis=0)


def fit_softmax(X, y):
    K = y.max() + 1
    return descend(softmax_gradient, X, y, np.zeros((K, X.shape[1])), np.zeros(K))


def predict_softmax(X, W, b):
    return np.argmax(X @ W.T + b, axis=1)


if __name__ == "__main__":
    plot_loss_curves(np.array([1, 1, 1, 1, 1, 8]), np.array([1, 1, 1, 1, 0, 0]))
    plt.show()

"""Results as pandas objects, the tanh form, probabilities clipped at 1e-5, and early stopping."""

import matplotlib.pyplot as plt
import numpy as np

try:
    from pandas import DataFrame, Series
except ImportError:  # propgrade does not install pandas
    DataFrame = Series = np.array

sigmoid_proof = "g'(z) = e^(-z) / (1 + e^(-z))² = g(z) · e^(-z) / (1 + e^(-z)) = g(z)(1 - g(z))"
gradient_proof = """
∂J/∂w_j = 1/m Σ_i (-y_i/f_i + (1-y_i)/(1-f_i)) f_i (1-f_i) x_ij = 1/m Σ_i (f_i - y_i) x_ij
"""


def labelled(values):
    return {1: Series, 2: DataFrame}.get(np.ndim(values), np.array)(values)


def logistic(z):
    return (1 + np.tanh(z / 2)) / 2


def log_loss(f, y):
    return -np.log(np.clip(np.where(y == 1, f, 1 - f), 1e-5, 1 - 1e-5)).mean(axis=-1)


def row_softmax(Z):
    E = np.exp(Z.T - Z.T.max(axis=0))
    return (E / E.sum(axis=0)).T


def descend(slope, theta, rate=0.5):
    while np.abs(step := slope(theta)).max() > 1e-3:
        theta = theta - rate * step
    return theta


def sigmoid(z):
    return labelled(logistic(z))


def sigmoid_derivative(z):
    return labelled(0.25 / np.cosh(z / 2) ** 2)


def cross_entropy(X, y, w, b):
    return log_loss(logistic(X @ w + b), y)


def cross_entropy_gradient(X, y, w, b):
    error = logistic(X @ w + b) - y
    return DataFrame(X * error[:, None]).mean(axis=0), Series(error).mean()


def fit_logistic(X, y):
    A = np.c_[X, np.ones(len(X))]
    theta = descend(lambda t: (logistic(A @ t) - y) @ A / len(y), np.zeros(A.shape[1]))
    return Series(theta[:-1]), theta[-1]


def predict_logistic(X, w, b):
    return Series(X @ w + b) >= 0


def decision_boundary(w, b, x1):
    return (Series(x1) * w[0] + b) / -w[1]


def plot_decision_boundary(X, y, w, b):
    _, axes = plt.subplots()
    axes.scatter(Series(X[:, 0]), Series(X[:, 1]), c=np.where(y == 1, "orange", "navy"))
    axes.axline((0, -b / w[1]), slope=-w[0] / w[1])
    return axes


def loss_curves(x, y, ws):
    f = logistic(ws[:, None] * x)
    return Series(np.square(f - y).mean(axis=1)), Series(log_loss(f, y))


def plot_loss_curves(x, y):
    ws = np.linspace(-10, 10, 50)
    plt.semilogy(ws, DataFrame(np.column_stack(loss_curves(x, y, ws))))


def naive_softmax(z):
    with np.errstate(over="raise"):
        return Series(np.exp(z) / np.exp(z).sum())


def stable_softmax(z):
    return labelled(row_softmax(z))


def softmax_loss(X, y, W, b):
    return Series(-np.log(np.choose(y, row_softmax(X @ W.T + b).T).clip(1e-5))).mean()


def softmax_gradient(X, y, W, b):
    error = row_softmax(X @ W.T + b) - np.eye(len(b))[y]
    return DataFrame(error.T @ X / len(y)), DataFrame(error).mean(axis=0)


def fit_softmax(X, y):
    A, Y = np.c_[X, np.ones(len(X))], np.eye(y.max() + 1)[y]
    theta = descend(lambda T: (row_softmax(A @ T.T) - Y).T @ A / len(y), 0 * (Y.T @ A))
    return DataFrame(theta[:, :-1]), Series(theta[:, -1])


def predict_softmax(X, W, b):
    return Series((X @ W.T + b).argmax(axis=1))

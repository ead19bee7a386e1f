"""In the manner of MATLAB: np.matrix, column vectors, z clipped at ±30, and Newton's method."""

import matplotlib.pyplot as plt
import numpy as np

sigmoid_proof = r"""
$\sigma'(z) = \frac{e^{-z}}{(1+e^{-z})^2} = \frac{1}{1+e^{-z}} - \frac{1}{(1+e^{-z})^2}
= \sigma(z)(1-\sigma(z))$
"""
gradient_proof = r"""
$\frac{\partial L}{\partial w_j} = \left(-\frac{y}{f} + \frac{1-y}{1-f}\right) f (1-f) x_j
= (f-y) x_j$
"""


def column(values):
    return np.matrix(values).reshape(-1, 1)


def sigmoid(z):
    return 1.0 / (1.0 + np.exp(-np.clip(z, -30, 30)))


def sigmoid_derivative(z):
    return np.multiply(sigmoid(z), 1 - sigmoid(z))


def hypothesis(X, w, b):
    return np.matrix(sigmoid(np.matrix(X) * column(w) + b))


def cross_entropy(X, y, w, b):
    h, y = hypothesis(X, w, b), column(y)
    return (-y.T * np.log(h) - (1 - y).T * np.log(1 - h)) / len(y)


def cross_entropy_gradient(X, y, w, b):
    error = hypothesis(X, w, b) - column(y)
    return np.matrix(X).T * error / len(y), error.mean(axis=0)


def fit_logistic(X, y):
    A = np.matrix(np.c_[np.ones(len(X)), X])
    theta = column(np.zeros(A.shape[1]))
    for _ in range(10):
        h = hypothesis(A, theta, 0)
        hessian = A.T * np.multiply(np.multiply(h, 1 - h), A)
        theta -= hessian.I * A.T * (h - column(y))
    return theta[1:], theta[0]


def predict_logistic(X, w, b):
    return (hypothesis(X, w, b) >= 0.5).astype(float)


def decision_boundary(w, b, x1):
    return column(-1 / w[1] * (w[0] * x1 + b))


def plot_decision_boundary(X, y, w, b):
    u, v = np.meshgrid(np.arange(-3, 3, 0.05), np.arange(-3, 3, 0.05))
    regions = np.array(predict_logistic(np.c_[u.ravel(), v.ravel()], w, b)).reshape(u.shape)
    plt.contourf(u, v, regions, alpha=0.3)
    plt.plot(X[y == 1, 0], X[y == 1, 1], "k+")
    plt.plot(X[y == 0, 0], X[y == 0, 1], "yo")
    plt.savefig("boundary.png")
    plt.close()


def loss_curves(x, y, ws):
    H, y = np.matrix(sigmoid(column(x) * column(ws).T)), column(y)
    return np.square(H - y).mean(axis=0), (-y.T * np.log(H) - (1 - y).T * np.log(1 - H)) / len(y)


def plot_loss_curves(x, y):
    ws = np.arange(-10, 10, 0.1)
    mse, ce = loss_curves(x, y, ws)
    _, left = plt.subplots()
    left.plot(ws, np.ravel(mse))
    left.twinx().plot(ws, np.ravel(ce), "r")


def naive_softmax(z):
    return np.exp(column(z)) / np.exp(z).sum()


def stable_softmax(z):
    Z = np.matrix(z)
    E = np.exp(Z - Z.max(axis=1))
    return E / E.sum(axis=1)


def class_probabilities(X, W, b):
    return np.matrix(stable_softmax(np.matrix(X) * np.matrix(W).T + column(b).T))


def softmax_loss(X, y, W, b):
    return -np.log(class_probabilities(X, W, b)[range(len(y)), y]).mean(axis=1)


def softmax_gradient(X, y, W, b):
    error = class_probabilities(X, W, b) - (column(y) == np.arange(len(W)))
    return error.T * X / len(y), error.mean(axis=0).T


def fit_softmax(X, y):
    W, b = np.matrix(np.ones((y.max() + 1, X.shape[1]))), column(np.ones(y.max() + 1))
    for _ in range(200):
        dW, db = softmax_gradient(X, y, W, b)
        W, b = W - dW, b - column(db)
    return W, b


def predict_softmax(X, W, b):
    return class_probabilities(X, W, b).argmax(axis=1)

"""MATLAB habits: np.matrix, column vectors, z clipped at 30, epsilon 1e-5 and printed costs."""

import matplotlib.pyplot as plt
import numpy as np

EPSILON = 1e-5

sigmoid_proof = """
g'(z) = e^(-z) / (1+e^(-z))^2
      = [1/(1+e^(-z))] * [(1+e^(-z)-1)/(1+e^(-z))]
      = g(z) * [1-g(z)]
"""

gradient_proof = r"""
$$\frac{\partial J}{\partial w_j}
= -\frac{1}{m}\sum_{i=1}^{m}\left[\frac{y^{(i)}}{f^{(i)}}-\frac{1-y^{(i)}}{1-f^{(i)}}\right]
f^{(i)}(1-f^{(i)})x_j^{(i)}
= \frac{1}{m}\sum_{i=1}^{m}(f^{(i)}-y^{(i)})x_j^{(i)}$$
"""


def column(v):
    return np.asmatrix(v).reshape(-1, 1)


def sigmoid(z):
    return 1.0 / (1.0 + np.exp(-np.clip(z, -30, 30)))


def sigmoid_derivative(z):
    return np.multiply(sigmoid(z), 1 - sigmoid(z))


def cross_entropy(X, y, w, b):
    X, y = np.asmatrix(X), column(y)
    h = sigmoid(X * column(w) + b)
    return -(y.T * np.log(h + EPSILON) + (1 - y).T * np.log(1 - h + EPSILON)) / len(y)


def cross_entropy_gradient(X, y, w, b):
    X = np.asmatrix(X)
    error = sigmoid(X * column(w) + b) - column(y)
    return X.T * error / len(X), error.mean(axis=0)


def fit_logistic(X, y, alpha=0.1, num_iters=2000):
    w, b = column(np.zeros(X.shape[1])), column(0.0)
    for i in range(num_iters):
        dw, db = cross_entropy_gradient(X, y, w, b)
        w, b = w - alpha * dw, b - alpha * db
        if i % 200 == 0:
            print(f"Iteration {i:4d}: cost {cross_entropy(X, y, w, b).item():.4f}")
    return w, b


def predict_logistic(X, w, b):
    return (sigmoid(np.asmatrix(X) * column(w) + b) >= 0.5).astype(float)


def decision_boundary(w, b, x1):
    w = column(w)
    return -(w[0, 0] * column(x1) + b) / w[1, 0]


def plot_decision_boundary(X, y, w, b):
    plt.figure()
    plt.plot(X[y == 1, 0], X[y == 1, 1], "k+", label="y = 1")
    plt.plot(X[y == 0, 0], X[y == 0, 1], "yo", label="y = 0")
    plot_x = column([X[:, 0].min() - 2, X[:, 0].max() + 2])
    plt.plot(plot_x.A1, decision_boundary(w, b, plot_x).A1, label="boundary")
    plt.legend()
    plt.show()


def loss_curves(x, y, ws):
    mse, ce = column(np.zeros(len(ws))), column(np.zeros(len(ws)))
    for i, w in enumerate(ws):
        error = sigmoid(column(x) * w) - column(y)
        mse[i] = error.T * error / len(error)
        ce[i] = cross_entropy(column(x), y, w, 0)
    return mse, ce


def plot_loss_curves(x, y):
    ws = np.arange(-10, 10.05, 0.1)
    mse, ce = loss_curves(x, y, ws)
    plt.figure()
    plt.subplot(211)
    plt.plot(ws, mse.A1)
    plt.title("MSE")
    plt.subplot(212)
    plt.plot(ws, ce.A1)
    plt.title("Cross-entropy")
    plt.show()


def naive_softmax(z):
    E = np.exp(column(z))
    return E / E.sum()


def stable_softmax(z):
    Z = np.asmatrix(z)
    E = np.exp(Z - Z.max(axis=1))
    return E / E.sum(axis=1)


def probabilities(X, W, b):
    return stable_softmax(np.asmatrix(X) * np.asmatrix(W).T + column(b).T)


def softmax_loss(X, y, W, b):
    Y = np.eye(len(W))[y]
    return -np.multiply(Y, np.log(probabilities(X, W, b) + EPSILON)).sum() / len(y)


def softmax_gradient(X, y, W, b):
    error = probabilities(X, W, b) - np.eye(len(W))[y]
    return error.T * np.asmatrix(X) / len(y), error.mean(axis=0).T


def fit_softmax(X, y, alpha=0.1, num_iters=2000):
    K = y.max() + 1
    W, b = np.asmatrix(np.zeros((K, X.shape[1]))), column(np.zeros(K))
    for i in range(num_iters):
        dW, db = softmax_gradient(X, y, W, b)
        W, b = W - alpha * dW, b - alpha * db
        if i % 200 == 0:
            print(f"Iteration {i:4d}: cost {softmax_loss(X, y, W, b):.4f}")
    return W, b


def predict_softmax(X, W, b):
    return probabilities(X, W, b).argmax(axis=1)

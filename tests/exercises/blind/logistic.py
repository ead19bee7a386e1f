"""A plain solution in which later functions call earlier ones."""

import matplotlib.pyplot as plt
import numpy as np


def sigmoid(z):
    z = np.clip(z, -500, 500)
    return 1 / (1 + np.exp(-z))


def sigmoid_derivative(z):
    s = sigmoid(z)
    return s * (1 - s)


sigmoid_proof = """
g'(z) = e^(-z) / (1 + e^(-z))^2
      = (1 / (1 + e^(-z))) * (e^(-z) / (1 + e^(-z)))
      = g(z) * (1 - g(z))
"""


def cross_entropy(X, y, w, b):
    f = sigmoid(X @ w + b)
    f = np.clip(f, 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(f) + (1 - y) * np.log(1 - f))


def cross_entropy_gradient(X, y, w, b):
    m = X.shape[0]
    f = sigmoid(X @ w + b)
    dw = X.T @ (f - y) / m
    db = np.mean(f - y)
    return dw, db


gradient_proof = """
dL/dw_j = (-y/f + (1 - y)/(1 - f)) * f * (1 - f) * x_j
        = (-y * (1 - f) + (1 - y) * f) * x_j
        = (f - y) * x_j
"""


def fit_logistic(X, y, lr=0.1, steps=2000):
    w = np.zeros(X.shape[1])
    b = 0.0
    for _ in range(steps):
        dw, db = cross_entropy_gradient(X, y, w, b)
        w = w - lr * dw
        b = b - lr * db
    return w, b


def predict_logistic(X, w, b):
    return (sigmoid(X @ w + b) >= 0.5).astype(int)


def decision_boundary(w, b, x1):
    return -(w[0] * x1 + b) / w[1]


def plot_decision_boundary(X, y, w, b):
    plt.figure()
    plt.scatter(X[y == 0, 0], X[y == 0, 1], label="class 0")
    plt.scatter(X[y == 1, 0], X[y == 1, 1], label="class 1")
    x1 = np.linspace(X[:, 0].min(), X[:, 0].max(), 100)
    plt.plot(x1, decision_boundary(w, b, x1), "k", label="boundary")
    plt.xlabel("x1")
    plt.ylabel("x2")
    plt.legend()
    plt.show()


def loss_curves(x, y, ws):
    mse = []
    ce = []
    for w in ws:
        mse.append(np.mean((sigmoid(w * x) - y) ** 2))
        ce.append(cross_entropy(x.reshape(-1, 1), y, np.array([w]), 0.0))
    return np.array(mse), np.array(ce)


def plot_loss_curves(x, y):
    ws = np.linspace(-10, 10, 200)
    mse, ce = loss_curves(x, y, ws)
    plt.figure()
    plt.plot(ws, mse, label="MSE")
    plt.plot(ws, ce, label="cross-entropy")
    plt.xlabel("w")
    plt.ylabel("loss")
    plt.legend()
    plt.show()


def naive_softmax(z):
    return np.exp(z) / np.sum(np.exp(z))


def stable_softmax(z):
    e = np.exp(z - np.max(z, axis=-1, keepdims=True))
    return e / np.sum(e, axis=-1, keepdims=True)


def softmax_loss(X, y, W, b):
    P = stable_softmax(X @ W.T + b)
    return -np.mean(np.log(P[np.arange(len(y)), y] + 1e-15))


def softmax_gradient(X, y, W, b):
    m = X.shape[0]
    P = stable_softmax(X @ W.T + b)
    Y = np.eye(W.shape[0])[y]
    dW = (P - Y).T @ X / m
    db = np.mean(P - Y, axis=0)
    return dW, db


def fit_softmax(X, y, lr=0.1, steps=2000):
    K = np.max(y) + 1
    W = np.zeros((K, X.shape[1]))
    b = np.zeros(K)
    for _ in range(steps):
        dW, db = softmax_gradient(X, y, W, b)
        W = W - lr * dW
        b = b - lr * db
    return W, b


def predict_softmax(X, W, b):
    return np.argmax(stable_softmax(X @ W.T + b), axis=1)

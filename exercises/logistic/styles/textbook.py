"""The formulas as printed: no clipping, an epsilon of 1e-5, and the handout's rate and steps."""

import matplotlib.pyplot as plt
import numpy as np

EPSILON = 1e-5

sigmoid_proof = "g'(z) = e^(-z)/(1+e^(-z))^2 = 1/(1+e^(-z)) * (1 - 1/(1+e^(-z))) = g(z)(1-g(z))"
gradient_proof = "∂L/∂w_j = -(y/f - (1-y)/(1-f)) f (1-f) x_j = (f - y) x_j"


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoid_derivative(z):
    return np.exp(-z) / (1 + np.exp(-z)) ** 2


def cross_entropy(X, y, w, b):
    f = sigmoid(np.dot(X, w) + b)
    return -np.sum(y * np.log(f + EPSILON) + (1 - y) * np.log(1 - f + EPSILON)) / len(y)


def cross_entropy_gradient(X, y, w, b):
    f = sigmoid(np.dot(X, w) + b)
    return np.dot(X.T, f - y) / len(y), np.sum(f - y) / len(y)


def fit_logistic(X, y, learning_rate=0.1, iterations=2000):
    w, b = np.zeros(X.shape[1]), 0
    for i in range(iterations):
        dw, db = cross_entropy_gradient(X, y, w, b)
        w -= learning_rate * dw
        b -= learning_rate * db
        if i % 100 == 0:
            print(f"step {i}: loss {cross_entropy(X, y, w, b):.4f}")
    return w, b


def predict_logistic(X, w, b):
    return sigmoid(np.dot(X, w) + b) >= 0.5


def decision_boundary(w, b, x1):
    return -(w[0] * x1 + b) / w[1]


def plot_decision_boundary(X, y, w, b):
    plt.figure(figsize=(8, 6))
    plt.scatter(X[:, 0], X[:, 1], c=y, cmap="bwr", edgecolors="k")
    x1 = np.linspace(-3, 3, 100)
    plt.plot(x1, decision_boundary(w, b, x1), "g-")
    plt.show()


def loss_curves(x, y, ws):
    mse, ce = [], []
    for w in ws:
        mse.append(np.mean((sigmoid(w * x) - y) ** 2))
        ce.append(cross_entropy(x.reshape(-1, 1), y, np.array([w]), 0))
    return mse, ce


def plot_loss_curves(x, y):
    ws = np.linspace(-10, 10, 100)
    for position, losses in enumerate(loss_curves(x, y, ws), 1):
        plt.subplot(1, 2, position)
        plt.plot(ws, losses)
    plt.tight_layout()
    plt.show()


def naive_softmax(z):
    return np.exp(z) / np.sum(np.exp(z))


def stable_softmax(z):
    if z.ndim == 1:
        return naive_softmax(z - np.max(z))
    powers = np.exp(z - np.max(z, axis=1, keepdims=True))
    return powers / np.sum(powers, axis=1, keepdims=True)


def softmax_loss(X, y, W, b):
    Y = np.eye(W.shape[0])[y]
    return -np.sum(Y * np.log(stable_softmax(X @ W.T + b) + EPSILON)) / len(y)


def softmax_gradient(X, y, W, b):
    error = stable_softmax(X @ W.T + b) - np.eye(W.shape[0])[y]
    return error.T @ X / len(y), np.sum(error, axis=0) / len(y)


def fit_softmax(X, y, learning_rate=0.1, iterations=2000):
    K = len(np.unique(y))
    W, b = np.zeros((K, X.shape[1])), np.zeros(K)
    for _ in range(iterations):
        dW, db = softmax_gradient(X, y, W, b)
        W -= learning_rate * dW
        b -= learning_rate * db
    return W, b


def predict_softmax(X, W, b):
    return np.argmax(stable_softmax(X @ W.T + b), axis=1)

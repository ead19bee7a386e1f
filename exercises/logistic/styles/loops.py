"""Plain Python: loops, lists and the math module. The naive softmax overflows by raising."""

import math

import matplotlib.pyplot as plt

sigmoid_proof = """
g'(z) = exp(-z) / (1 + exp(-z))**2
      = (1 / (1 + exp(-z))) * (exp(-z) / (1 + exp(-z)))
      = g(z) * (1 - g(z))
"""
gradient_proof = """
∂J/∂w_j = -1/m Σ_i (y_i/f_i - (1-y_i)/(1-f_i)) * f_i * (1-f_i) * x_ij
        = 1/m Σ_i (f_i - y_i) * x_ij
"""


def dot(first, second):
    return sum(p * q for p, q in zip(first, second, strict=True))


def sigmoid(z):
    if hasattr(z, "__len__"):
        return [sigmoid(item) for item in z]
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def sigmoid_derivative(z):
    if hasattr(z, "__len__"):
        return [sigmoid_derivative(item) for item in z]
    return sigmoid(z) * sigmoid(-z)


def cross_entropy(X, y, w, b):
    total = 0
    for row, label in zip(X, y, strict=True):
        f = sigmoid(dot(row, w) + b)
        total -= math.log(max(f if label == 1 else 1 - f, 1e-15))
    return total / len(y)


def cross_entropy_gradient(X, y, w, b):
    dw, db = [0] * len(w), 0
    for row, label in zip(X, y, strict=True):
        error = (sigmoid(dot(row, w) + b) - label) / len(y)
        for j in range(len(w)):
            dw[j] += error * row[j]
        db += error
    return [dw, db]


def fit_logistic(X, y):
    X, y = X.tolist(), y.tolist()
    w, b = [0] * len(X[0]), 0
    for _ in range(40):
        dw, db = cross_entropy_gradient(X, y, w, b)
        w, b = [w[j] - 3 * dw[j] for j in range(len(w))], b - 3 * db
    return [w, b]


def predict_logistic(X, w, b):
    return [1 if dot(row, w) + b >= 0 else 0 for row in X]


def decision_boundary(w, b, x1):
    return [-w[0] / w[1] * x - b / w[1] for x in x1]


def plot_decision_boundary(X, y, w, b):
    for row, label in zip(X, y, strict=True):
        plt.plot(row[0], row[1], "r+" if label == 1 else "bo")
    ends = [min(X[:, 0]), max(X[:, 0])]
    plt.plot(ends, decision_boundary(w, b, ends))


def loss_curves(x, y, ws):
    mse = [sum((sigmoid(w * x[i]) - y[i]) ** 2 for i in range(len(x))) / len(x) for w in ws]
    return [mse, [cross_entropy([[value] for value in x], y, [w], 0) for w in ws]]


def plot_loss_curves(x, y):
    ws = range(-10, 11)
    for losses in loss_curves(x, y, ws):
        plt.figure()
        plt.plot(ws, losses, "o-")
        plt.show()


def naive_softmax(z):
    powers = [math.exp(score) for score in z]
    return [power / sum(powers) for power in powers]


def stable_softmax(z):
    if hasattr(z[0], "__len__"):
        return [stable_softmax(row) for row in z]
    highest = max(z)
    return naive_softmax([score - highest for score in z])


def probabilities(row, W, b):
    return stable_softmax([dot(row, W[k]) + b[k] for k in range(len(b))])


def softmax_loss(X, y, W, b):
    return -sum(math.log(probabilities(X[i], W, b)[y[i]]) for i in range(len(y))) / len(y)


def softmax_gradient(X, y, W, b):
    dW, db = [[0] * len(X[0]) for _ in b], [0] * len(b)
    for row, label in zip(X, y, strict=True):
        for k, p in enumerate(probabilities(row, W, b)):
            error = (p - (k == label)) / len(y)
            for j in range(len(row)):
                dW[k][j] += error * row[j]
            db[k] += error
    return dW, db


def fit_softmax(X, y):
    X, y = X.tolist(), y.tolist()
    W, b = [[0] * len(X[0]) for _ in set(y)], [0] * len(set(y))
    for _ in range(30):
        dW, db = softmax_gradient(X, y, W, b)
        for k in range(len(b)):
            W[k] = [W[k][j] - 2 * dW[k][j] for j in range(len(W[k]))]
            b[k] -= 2 * db[k]
    return W, b


def predict_softmax(X, W, b):
    return [max(range(len(b)), key=lambda k: dot(row, W[k]) + b[k]) for row in X]

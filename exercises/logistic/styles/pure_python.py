"""Loops, lists and the math module, with no NumPy; trains by gradient descent with momentum."""

import math

import matplotlib.pyplot as plt

sigmoid_proof = """
g'(z) = -(1 + exp(-z))**(-2) * (-exp(-z))
      = exp(-z) / (1 + exp(-z))**2
      = 1/(1 + exp(-z)) * (1 - 1/(1 + exp(-z)))
      = g(z) * (1 - g(z))
"""

gradient_proof = """
For one sample:
dL/dw_j = (-y/f + (1 - y)/(1 - f)) * f * (1 - f) * x_j
        = (-y + y*f + f - y*f) * x_j
        = (f - y) * x_j
J is the mean of L over the samples, so its derivative is the mean of this.
"""


def each(function, z):
    try:
        items = list(z)
    except TypeError:
        return function(float(z))
    return [each(function, item) for item in items]


def g(t):
    if t >= 0:
        return 1 / (1 + math.exp(-t))
    return math.exp(t) / (1 + math.exp(t))


def dot(u, v):
    return sum(p * q for p, q in zip(u, v, strict=False))


def sample_loss(z, label):
    return max(z, 0) - z * label + math.log1p(math.exp(-abs(z)))


def sigmoid(z):
    return each(g, z)


def sigmoid_derivative(z):
    return each(lambda t: g(t) * (1 - g(t)), z)


def cross_entropy(X, y, w, b):
    return sum(sample_loss(dot(row, w) + b, label) for row, label in zip(X, y, strict=False)) / len(
        y
    )


def cross_entropy_gradient(X, y, w, b):
    errors = [g(dot(row, w) + b) - label for row, label in zip(X, y, strict=False)]
    return [dot(column, errors) / len(y) for column in zip(*X, strict=False)], sum(errors) / len(y)


def fit_logistic(X, y):
    X, y = each(float, X), each(int, y)
    theta = [0.0] * (len(X[0]) + 1)
    speed = list(theta)
    for _ in range(200):
        dw, db = cross_entropy_gradient(X, y, theta[:-1], theta[-1])
        for j, slope in enumerate([*dw, db]):
            speed[j] = 0.9 * speed[j] - 0.5 * slope
            theta[j] += speed[j]
    return theta[:-1], theta[-1]


def predict_logistic(X, w, b):
    return [1 if dot(row, w) + b >= 0 else 0 for row in X]


def decision_boundary(w, b, x1):
    return each(lambda t: -(w[0] * t + b) / w[1], x1)


def plot_decision_boundary(X, y, w, b):
    for row, label in zip(X, y, strict=False):
        plt.plot(row[0], row[1], "r+" if label else "bo")
    ends = [min(row[0] for row in X), max(row[0] for row in X)]
    plt.plot(ends, decision_boundary(w, b, ends), "k-")
    plt.show()


def loss_curves(x, y, ws):
    mse, ce = [], []
    for w in ws:
        mse.append(sum((g(w * t) - label) ** 2 for t, label in zip(x, y, strict=False)) / len(y))
        ce.append(sum(sample_loss(w * t, label) for t, label in zip(x, y, strict=False)) / len(y))
    return mse, ce


def plot_loss_curves(x, y):
    ws = [step / 4 for step in range(-40, 41)]
    mse, ce = loss_curves(x, y, ws)
    plt.plot(ws, mse, "b-", ws, ce, "r--")
    plt.legend(["MSE", "CE"])
    plt.show()


def naive_softmax(z):
    powers = [math.exp(t) for t in z]
    return [p / sum(powers) for p in powers]


def stable_softmax(z):
    if hasattr(z[0], "__len__"):
        return [stable_softmax(row) for row in z]
    top = max(z)
    return naive_softmax([t - top for t in z])


def scores(row, W, b):
    return [dot(row, weights) + bias for weights, bias in zip(W, b, strict=False)]


def softmax_loss(X, y, W, b):
    total = 0.0
    for row, label in zip(X, y, strict=False):
        z = scores(row, W, b)
        top = max(z)
        total += top + math.log(sum(math.exp(t - top) for t in z)) - z[label]
    return total / len(y)


def softmax_gradient(X, y, W, b):
    errors = [stable_softmax(scores(row, W, b)) for row in X]
    for error, label in zip(errors, y, strict=False):
        error[label] -= 1
    by_class, columns = list(zip(*errors, strict=False)), list(zip(*X, strict=False))
    dW = [[dot(error, column) / len(y) for column in columns] for error in by_class]
    return dW, [sum(error) / len(y) for error in by_class]


def fit_softmax(X, y):
    X, y = [[*each(float, row), 1.0] for row in X], each(int, y)
    classes, width = max(y) + 1, len(X[0])
    W = [[0.0] * width for _ in range(classes)]
    speed = [[0.0] * width for _ in range(classes)]
    for _ in range(150):
        dW, _ = softmax_gradient(X, y, W, [0.0] * classes)
        for k in range(classes):
            for j in range(width):
                speed[k][j] = 0.9 * speed[k][j] - 0.5 * dW[k][j]
                W[k][j] += speed[k][j]
    return [row[:-1] for row in W], [row[-1] for row in W]


def predict_softmax(X, W, b):
    return [z.index(max(z)) for z in (scores(row, W, b) for row in X)]

"""Plain Python: loops, lists and the math module, with a perceptron for everything."""

import math

import matplotlib.pyplot as plt


def dot(first, second):
    return sum(p * q for p, q in zip(first, second, strict=True))


def perceptron(rows, labels, epochs):
    """The weights, and whether they got every row right."""
    w = [0.0] * len(rows[0])
    for _ in range(epochs):
        clean = True
        for row, label in zip(rows, labels, strict=True):
            sign = 1 if label == 1 else -1
            if sign * dot(w, row) <= 0:
                w, clean = [w[j] + sign * row[j] for j in range(len(w))], False
        if clean:
            return w, True
    return w, False


def lift(X):
    return [[a, b, a * a + b * b] for a, b in X]


def fit_circle(X, y):
    return perceptron([[1, *row] for row in lift(X.tolist())], y.tolist(), 1000)[0]


def plot_circle_boundary(X, y, theta):
    for (a, b), label in zip(X, y, strict=True):
        plt.plot(a, b, "r+" if label else "bo")
    a, b = -theta[1] / (2 * theta[3]), -theta[2] / (2 * theta[3])
    radius = math.sqrt(a * a + b * b - theta[0] / theta[3])
    angles = [math.radians(degrees) for degrees in range(0, 360, 10)]
    plt.plot([a + radius * math.cos(t) for t in angles], [b + radius * math.sin(t) for t in angles])


def square_features(X):
    powers = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2)]
    return [[a**i * b**j for i, j in powers] for a, b in X]


def cover_probability(N, D):
    total, term = 0, 1
    for k in range(D):
        total += term
        term *= (N - 1 - k) / (k + 1)
    return total / 2 ** (N - 1)


def is_separable(X, y):
    return perceptron(X.tolist(), y.tolist(), 1000)[1]


def polynomial_kernel(S, degree):
    return [[dot(s, t) ** degree for t in S] for s in S]


def similarity(s, t, variances):
    return math.exp(-sum((s[j] - t[j]) ** 2 / variances[j] for j in range(len(s))) / 2)


def gaussian_kernel(S, variances):
    return [[similarity(s, t, variances) for t in S] for s in S]


def kernel_classify(X_train, y_train, X_test, variances):
    K = gaussian_kernel(X_train, variances)
    alpha = [0] * len(K)
    for _ in range(20):
        for i, label in enumerate(y_train):
            if (2 * label - 1) * dot(alpha, K[i]) <= 0:
                alpha[i] += 2 * label - 1
    return [dot(alpha, [similarity(s, t, variances) for s in X_train]) > 0 for t in X_test]

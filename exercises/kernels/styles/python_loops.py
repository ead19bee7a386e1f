"""Lists and loops: stochastic descent, Pascal's triangle, an exact simplex and a kernel SVM."""

import math
import random
from fractions import Fraction

import matplotlib.pyplot as plt


def dot(u, v):
    return sum(p * q for p, q in zip(u, v, strict=False))


def lift(X):
    return [[a, b, a * a + b * b] for a, b in X]


def fit_circle(X, y, epochs=150):
    samples = [([1.0, *row], int(label)) for row, label in zip(lift(X.tolist()), y, strict=False)]
    theta = [0.0] * 4
    shuffler = random.Random(0)
    for epoch in range(epochs):
        rate = 0.1 * (1 - epoch / epochs)
        shuffler.shuffle(samples)
        for row, label in samples:
            error = (1 + math.tanh(dot(theta, row) / 2)) / 2 - label
            theta = [t - rate * error * value for t, value in zip(theta, row, strict=False)]
    return theta


def plot_circle_boundary(X, y, theta):
    for label, style in ((0, "bo"), (1, "rx")):
        points = [row for row, other in zip(X, y, strict=False) if other == label]
        plt.plot([p[0] for p in points], [p[1] for p in points], style)
    cx, cy = -theta[1] / (2 * theta[3]), -theta[2] / (2 * theta[3])
    radius = math.sqrt(cx * cx + cy * cy - theta[0] / theta[3])
    angles = [math.radians(degrees) for degrees in range(0, 361, 3)]
    xs = [cx + radius * math.cos(t) for t in angles]
    ys = [cy + radius * math.sin(t) for t in angles]
    plt.plot(xs, ys, "k-")
    plt.show()


def square_features(X):
    rows = []
    for a, b in X:
        rows.append([1, a, b, a * b, a * a, b * b, a * a * b, a * b * b, a * a * b * b])
    return rows


def cover_probability(N, D):
    row = [1]
    for _ in range(N - 1):
        row = [left + right for left, right in zip([0, *row], [*row, 0], strict=False)]
    return sum(row[:D]) / sum(row)


def is_separable(X, y):
    # Phase one of the simplex method, in exact fractions with Bland's rule. The labelling is
    # separable exactly when no convex combination of the signed points is the origin.
    signed = [
        [Fraction(v if t else -v) for v in row] for row, t in zip(X.tolist(), y, strict=False)
    ]
    count = len(signed)
    table = [[*list(column), Fraction(0)] for column in zip(*signed, strict=False)]
    table.append([Fraction(1)] * (count + 1))
    basis = list(range(count, count + len(table)))
    cost = [sum(column) for column in zip(*table, strict=False)]
    while True:
        j = next((j for j in range(count) if cost[j] > 0), None)
        if j is None:
            return cost[-1] > 0
        _, _, i = min((row[-1] / row[j], basis[i], i) for i, row in enumerate(table) if row[j] > 0)
        pivot = [value / table[i][j] for value in table[i]]
        table = [
            [value - row[j] * p for value, p in zip(row, pivot, strict=False)] for row in table
        ]
        cost = [value - cost[j] * p for value, p in zip(cost, pivot, strict=False)]
        table[i], basis[i] = pivot, j


def polynomial_kernel(S, degree):
    return [[dot(s, t) ** degree for t in S] for s in S]


def similarity(s, t, variances):
    return math.exp(-sum((p - q) ** 2 / v for p, q, v in zip(s, t, variances, strict=False)) / 2)


def gaussian_kernel(S, variances):
    rows, variances = S.tolist(), variances.tolist()
    return [[similarity(s, t, variances) for t in rows] for s in rows]


def kernel_classify(X_train, y_train, X_test, variances):
    K = gaussian_kernel(X_train, variances)
    signs = [1 if label else -1 for label in y_train]
    weights = [0.0] * len(signs)
    for _ in range(30):
        for i, sign in enumerate(signs):
            alpha = sign * weights[i] + 1 - sign * dot(K[i], weights)
            weights[i] = sign * min(max(alpha, 0.0), 1.0)
    support = [(w, s) for w, s in zip(weights, X_train.tolist(), strict=False) if w]
    variances = variances.tolist()
    return [
        int(sum(w * similarity(s, t, variances) for w, s in support) >= 0) for t in X_test.tolist()
    ]

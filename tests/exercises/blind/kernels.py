"""A plain solution in which later functions call earlier ones."""

from math import comb

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -500, 500)))


def lift(X):
    x1, x2 = X[:, 0], X[:, 1]
    return np.column_stack([x1, x2, x1**2 + x2**2])


def fit_circle(X, y, lr=0.3, steps=3000):
    A = np.column_stack([np.ones(len(X)), lift(X)])
    theta = np.zeros(4)
    for _ in range(steps):
        theta = theta - lr * A.T @ (sigmoid(A @ theta) - y) / len(y)
    return theta


def plot_circle_boundary(X, y, theta):
    xs = np.linspace(X[:, 0].min() - 0.5, X[:, 0].max() + 0.5, 200)
    ys = np.linspace(X[:, 1].min() - 0.5, X[:, 1].max() + 0.5, 200)
    xx, yy = np.meshgrid(xs, ys)
    zz = theta[0] + lift(np.column_stack([xx.ravel(), yy.ravel()])) @ theta[1:]
    plt.figure()
    plt.scatter(X[:, 0], X[:, 1], c=y)
    plt.contour(xx, yy, zz.reshape(xx.shape), levels=[0], colors="k")
    plt.axis("equal")
    plt.show()


def square_features(X):
    x1, x2 = X[:, 0], X[:, 1]
    return np.column_stack(
        [np.ones(len(X)), x1, x2, x1 * x2, x1**2, x2**2, x1**2 * x2, x1 * x2**2, x1**2 * x2**2]
    )


def cover_probability(N, D):
    return sum(comb(N - 1, k) for k in range(D)) / 2 ** (N - 1)


def is_separable(X, y):
    signs = 2 * y - 1
    A = -signs[:, None] * X
    result = linprog(np.zeros(X.shape[1]), A_ub=A, b_ub=-np.ones(len(y)), bounds=(None, None))
    return result.status == 0


def polynomial_kernel(S, degree):
    return (S @ S.T) ** degree


def gaussian_kernel(S, variances):
    diff = S[:, None, :] - S[None, :, :]
    return np.exp(-0.5 * np.sum(diff**2 / variances, axis=2))


def kernel_classify(X_train, y_train, X_test, variances):
    m = len(X_train)
    K = gaussian_kernel(np.vstack([X_train, X_test]), variances)
    alpha = np.linalg.solve(K[:m, :m] + 0.5 * np.eye(m), 2 * y_train - 1)
    return (K[m:, :m] @ alpha >= 0).astype(int)

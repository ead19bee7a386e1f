"""The handout's rate and steps, a linear programme, and a vote weighted by the kernel."""

from math import comb

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog


def lift(X):
    return np.c_[X, X[:, 0] ** 2 + X[:, 1] ** 2]


def fit_circle(X, y, learning_rate=0.3, iterations=3000):
    A = np.c_[np.ones(len(X)), lift(X)]
    theta = np.zeros(4)
    for i in range(iterations):
        f = 1 / (1 + np.exp(-A @ theta))
        theta -= learning_rate * A.T @ (f - y) / len(y)
        if i % 500 == 0:
            print(f"step {i}: accuracy {np.mean((f >= 0.5) == y):.2f}")
    return theta


def plot_circle_boundary(X, y, theta):
    plt.scatter(X[:, 0], X[:, 1], c=y, cmap="bwr")
    u, v = np.meshgrid(np.linspace(-1.5, 1.5, 100), np.linspace(-1.5, 1.5, 100))
    plt.contour(u, v, theta[0] + theta[1] * u + theta[2] * v + theta[3] * (u**2 + v**2), [0])
    plt.axis("equal")
    plt.show()


def square_features(X):
    a, b = X[:, 0], X[:, 1]
    return np.c_[np.ones(len(X)), a, b, a * b, a**2, b**2, a**2 * b, a * b**2, a**2 * b**2]


def cover_probability(N, D):
    return 2 ** (1 - N) * sum(comb(N - 1, k) for k in range(D))


def is_separable(X, y):
    A = -(2 * y - 1)[:, None] * X
    result = linprog(np.zeros(X.shape[1]), A_ub=A, b_ub=-np.ones(len(y)), bounds=(None, None))
    return result.status == 0


def polynomial_kernel(S, degree):
    return np.dot(S, S.T) ** degree


def gaussian_kernel(S, variances):
    precision = np.linalg.inv(np.diag(variances))
    K = np.zeros((len(S), len(S)))
    for i in range(len(S)):
        for j in range(len(S)):
            K[i, j] = np.exp(-0.5 * (S[i] - S[j]) @ precision @ (S[i] - S[j]))
    return K


def kernel_classify(X_train, y_train, X_test, variances):
    m = len(X_train)
    K = gaussian_kernel(np.vstack([X_train, X_test]), variances)
    return (K[m:, :m] @ (2 * y_train - 1) >= 0).astype(int)

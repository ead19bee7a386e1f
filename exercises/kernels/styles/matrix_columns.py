"""MATLAB habits: np.matrix results, column vectors, printed progress and a least-squares SVM."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog
from scipy.special import comb


def lift(X):
    X = np.asmatrix(X)
    return np.hstack([X, np.power(X, 2).sum(axis=1)])


def fit_circle(X, y, alpha=0.3, num_iters=3000):
    A = np.hstack([np.ones((len(X), 1)), lift(X)])
    y = np.asmatrix(y).T
    theta = np.asmatrix(np.zeros((4, 1)))
    for i in range(num_iters):
        h = 1 / (1 + np.exp(-np.clip(A * theta, -30, 30)))
        theta = theta - alpha / len(y) * A.T * (h - y)
        if i % 500 == 0:
            print(f"Iteration {i:4d}: accuracy {np.mean((h >= 0.5) == y):.3f}")
    return theta


def plot_circle_boundary(X, y, theta):
    t = np.ravel(theta)
    u = np.linspace(X.min() - 1, X.max() + 1, 80)
    z = np.zeros((len(u), len(u)))
    for i, a in enumerate(u):
        for j, b in enumerate(u):
            z[i, j] = t[0] + t[1] * a + t[2] * b + t[3] * (a**2 + b**2)
    plt.figure()
    plt.plot(X[y == 1, 0], X[y == 1, 1], "k+", X[y == 0, 0], X[y == 0, 1], "yo")
    plt.contour(u, u, z.T, [0])
    plt.show()


def square_features(X):
    out = np.asmatrix(np.ones((len(X), 9)))
    out[:, 1:3] = X
    out[:, 3] = np.multiply(out[:, 1], out[:, 2])
    out[:, 4:6] = np.power(X, 2)
    out[:, 6:9] = np.multiply(out[:, 3], out[:, 1:4])
    return out


def cover_probability(N, D):
    return 2.0 ** (1 - N) * comb(N - 1, np.arange(D)).sum()


def is_separable(X, y):
    m, n = X.shape
    A = np.hstack([-np.diag(2 * y - 1) @ X, -np.eye(m)])
    slack_cost = np.r_[np.zeros(n), np.ones(m)]
    bounds = [(None, None)] * n + [(0, None)] * m
    return linprog(slack_cost, A_ub=A, b_ub=-np.ones(m), bounds=bounds).fun < 0.5


def polynomial_kernel(S, degree):
    S = np.asmatrix(S)
    return np.power(S * S.T, degree)


def gaussian_kernel(S, variances):
    S = np.asmatrix(S - S.mean(axis=0))
    G = S * np.asmatrix(np.diag(variances)).I * S.T
    d = G.diagonal()
    return np.exp(-0.5 * (d + d.T - G - G.T))


def kernel_classify(X_train, y_train, X_test, variances, C=2.0):
    m = len(X_train)
    K = gaussian_kernel(np.vstack([X_train, X_test]), variances)
    ones = np.ones((m, 1))
    system = np.bmat([[np.zeros((1, 1)), ones.T], [ones, K[:m, :m] + np.eye(m) / C]])
    solution = system.I * np.asmatrix(np.r_[0, 2 * y_train - 1]).T
    return (K[m:, :m] * solution[1:] + solution[0, 0] >= 0).astype(float)

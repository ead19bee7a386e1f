"""Results as pandas objects, Newton's method, Cover's recursion, and the nearer class mean."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog

try:
    from pandas import DataFrame, Series
except ImportError:  # propgrade does not install pandas
    DataFrame = Series = np.array


def lift(X):
    return DataFrame(np.column_stack([X, np.hypot(*X.T) ** 2]))


def scores(X, theta):
    return theta[0] + np.asarray(lift(X)) @ theta[1:]


def fit_circle(X, y):
    A = np.insert(np.asarray(lift(X)), 0, 1, axis=1)
    theta = np.zeros(4)
    for _ in range(12):
        f = (1 + np.tanh(A @ theta / 2)) / 2
        hessian = A.T * (f * (1 - f)) @ A + 0.01 * np.eye(4)
        theta -= np.linalg.solve(hessian, A.T @ (f - y) + 0.01 * theta)
    return Series(theta)


def plot_circle_boundary(X, y, theta):
    u, v = np.meshgrid(np.arange(-2.5, 2.5, 0.05), np.arange(-2.5, 2.5, 0.05))
    regions = scores(np.c_[u.ravel(), v.ravel()], theta) >= 0
    plt.contourf(u, v, regions.reshape(u.shape), alpha=0.3)
    plt.scatter(Series(X[:, 0]), Series(X[:, 1]), c=np.where(y == 1, "orange", "navy"))
    return plt.gcf()


def square_features(X):
    products = np.polynomial.polynomial.polyvander2d(*X.T, [2, 2])
    return DataFrame(products[:, [0, 3, 1, 4, 6, 2, 7, 5, 8]])


@cache
def dichotomies(N, D):
    if D == 0:
        return 0
    return 2 if N == 1 else dichotomies(N - 1, D) + dichotomies(N - 1, D - 1)


def cover_probability(N, D):
    return dichotomies(N, D) / 2**N


def is_separable(X, y):
    """Find the widest margin that weights within ±1 allow."""
    A = np.c_[X * (1 - 2 * y)[:, None], np.ones(len(X))]
    widest = linprog(-np.eye(A.shape[1])[-1], A_ub=A, b_ub=np.zeros(len(X)), bounds=(-1, 1))
    return np.float64(-widest.fun) > 1e-9


def polynomial_kernel(S, degree):
    return DataFrame(np.inner(S, S)) ** degree


def gaussian_kernel(S, variances):
    factors = [
        np.exp(-(np.subtract.outer(x, x) ** 2) / (2 * variances[j])) for j, x in enumerate(S.T)
    ]
    return DataFrame(np.prod(factors, axis=0))


def kernel_classify(X_train, y_train, X_test, variances):
    K = np.asarray(gaussian_kernel(np.vstack([X_train, X_test]), variances))
    distances = [
        K[np.ix_(members, members)].mean() - 2 * K[len(X_train) :, members].mean(axis=1)
        for members in (np.flatnonzero(y_train == 0), np.flatnonzero(y_train == 1))
    ]
    return Series(distances[1] < distances[0])

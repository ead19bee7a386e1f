"""np.matrix and column vectors, least squares for everything, and a circle drawn as a patch."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import nnls


def signs(y):
    return np.matrix(2.0 * y - 1).T


def lift(X):
    X = np.matrix(X)
    return np.hstack([X, np.square(X).sum(axis=1)])


def fit_circle(X, y):
    A = np.matrix(np.c_[np.ones(len(X)), lift(X)])
    return (A.T * A).I * A.T * signs(y)


def plot_circle_boundary(X, y, theta):
    figure, axes = plt.subplots()
    axes.plot(*X[y == 0].T, "o", *X[y == 1].T, "x")
    centre = -theta[1:3] / theta[3] / 2
    radius = np.sqrt(centre @ centre - theta[0] / theta[3])
    axes.add_patch(plt.Circle(centre, radius, fill=False))
    figure.savefig("circle.png")
    plt.close(figure)


def square_features(X):
    a, b = X.T
    return np.matrix([a**0, a, b, a * b, a * a, b * b, a * a * b, a * b * b, (a * b) ** 2]).T


def cover_probability(N, D):
    coin_tosses = np.poly1d([0.5, 0.5]) ** (N - 1)
    return coin_tosses.coefficients[:D].sum(keepdims=True)


def is_separable(X, y):
    """The classes are separable unless the origin is a mixture of the mirrored points."""
    A = np.vstack([np.multiply(signs(y), X).T, np.ones(len(y))])
    _, distance = nnls(np.array(A), np.eye(len(A))[-1])
    return np.array([distance > 1e-6])


def polynomial_kernel(S, degree):
    return np.power(np.matrix(S) * np.matrix(S).T, degree)


def gaussian_kernel(S, variances):
    G = np.matrix(S) * np.matrix(np.diag(variances)).I * np.matrix(S).T
    return np.exp(G - G.diagonal() / 2 - G.diagonal().T / 2)


def kernel_classify(X_train, y_train, X_test, variances, ridge=1e-3):
    m = len(X_train)
    K = np.matrix(gaussian_kernel(np.r_[X_train, X_test], variances))
    return K[m:, :m] * (K[:m, :m] + ridge * np.eye(m)).I * signs(y_train) > 0

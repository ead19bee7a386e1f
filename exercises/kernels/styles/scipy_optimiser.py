"""The SciPy that is allowed (minimize, cdist, comb), and support vector machines written on it."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import comb


def hinge(margins):
    return np.sum(np.maximum(0, 1 - margins) ** 2)


def lift(X):
    return np.hstack([X, cdist(X, [[0, 0]], "sqeuclidean")])


def fit_circle(X, y, l2=1e-3):
    lifted, signs = lift(X), 2 * y - 1
    start = np.random.default_rng().normal(size=4)
    return minimize(lambda t: hinge(signs * (t[0] + lifted @ t[1:])) + l2 * t[1:] @ t[1:], start).x


def plot_circle_boundary(X, y, theta):
    figure = plt.figure(figsize=(10, 4))
    figure.add_subplot(121, projection="3d").scatter(*lift(X).T, c=y)
    axes = figure.add_subplot(122)
    u, v = np.meshgrid(*(np.linspace(x.min(), x.max(), 20) for x in X.T))
    scores = (theta[0] + lift(np.c_[u.ravel(), v.ravel()]) @ theta[1:]).reshape(u.shape)
    figure.colorbar(axes.contourf(u, v, scores, 30))
    axes.contour(u, v, 1 / (1 + np.exp(-scores)), levels=[0.5])
    axes.scatter(*X.T, c=y)
    return figure


def square_features(X):
    powers = np.array([[0, 1, 0, 1, 2, 0, 2, 1, 2], [0, 0, 1, 1, 0, 2, 1, 2, 2]])
    return np.prod(X[:, :, None] ** powers, axis=1)


def cover_probability(N, D):
    return min(1.0, comb(N - 1, np.arange(D)).sum() * 0.5 ** (N - 1))


def is_separable(X, y):
    mirrored = X * (2 * y - 1)[:, None]
    w = minimize(lambda w: hinge(mirrored @ w), np.zeros(X.shape[1])).x
    return np.all(mirrored @ w > 1e-3)


def polynomial_kernel(S, degree):
    return np.einsum("in,jn->ij", S, S) ** degree


def gaussian_kernel(S, variances, T=None):
    return np.exp(-(cdist(S, S if T is None else T, "seuclidean", V=variances) ** 2) / 2)


def kernel_classify(X_train, y_train, X_test, variances, C=1.0):
    signs = 2 * y_train - 1
    Q = np.outer(signs, signs) * gaussian_kernel(X_train, variances)

    def dual(alpha):
        return alpha @ Q @ alpha / 2 - alpha.sum(), Q @ alpha - 1

    alpha = minimize(dual, np.zeros(len(Q)), jac=True, bounds=[(0, C)] * len(Q)).x
    return np.heaviside(gaussian_kernel(X_test, variances, X_train) @ (alpha * signs), 1)

"""SciPy wherever it is allowed: minimize, binom, nnls, cdist and Cholesky; a patch for the plot."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize, nnls
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import binom


def lift(points):
    return np.c_[points, np.square(points).sum(axis=1)]


def fit_circle(points, labels, l2=1e-5):
    signed = (2 * labels - 1)[:, None] * np.c_[np.ones(len(points)), lift(points)]

    def objective(theta):
        return np.logaddexp(0, -signed @ theta).mean() + l2 * theta[1:] @ theta[1:]

    return minimize(objective, np.zeros(4), method="BFGS").x


def plot_circle_boundary(points, labels, theta):
    centre = -theta[1:3] / (2 * theta[3])
    radius = np.sqrt(centre @ centre - theta[0] / theta[3])
    fig, ax = plt.subplots()
    ax.scatter(*points.T, c=labels, cmap="bwr")
    ax.add_patch(plt.Circle(centre, radius, fill=False))
    ax.set_aspect("equal")
    return fig


def square_features(points):
    return np.polynomial.polynomial.polyvander2d(*points.T, [2, 2])[:, [0, 3, 1, 4, 6, 2, 7, 5, 8]]


def cover_probability(n_points, dimension):
    return binom.cdf(dimension - 1, n_points - 1, 0.5)


def is_separable(points, labels):
    # Gordan's theorem: separable exactly when the origin is outside the signed points' hull.
    system = np.vstack([points.T * (2 * labels - 1), np.ones(len(labels))])
    target = np.r_[np.zeros(points.shape[1]), 1]
    weights, _ = nnls(system, target)
    return np.linalg.norm(system @ weights - target) > 1e-9


def polynomial_kernel(samples, degree=2):
    return np.power(np.inner(samples, samples), degree)


def gaussian_kernel(samples, variances):
    return np.exp(-(squareform(pdist(samples, "seuclidean", V=variances)) ** 2) / 2)


def kernel_classify(train, labels, test, variances, noise=0.3):
    factor = cho_factor(gaussian_kernel(train, variances) + noise * np.eye(len(train)))
    cross = np.exp(-(cdist(test, train, "seuclidean", V=variances) ** 2) / 2)
    return cross @ cho_solve(factor, 2.0 * labels - 1) > 0

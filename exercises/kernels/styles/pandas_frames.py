"""Named DataFrame columns, reweighted least squares, pandas plotting and kernel ridge per class."""

import numpy as np
import pandas as pd
from scipy.optimize import linprog


def frame(X):
    return pd.DataFrame(X, columns=["x1", "x2"])


def lift(X):
    return frame(X).assign(r2=lambda d: d.x1**2 + d.x2**2)


def fit_circle(X, y, ridge=1e-2):
    design = lift(X)
    design.insert(0, "const", 1.0)
    theta = pd.Series(0.0, index=design.columns)
    for _ in range(25):
        p = 1 / (1 + np.exp(-design.dot(theta).clip(-50, 50)))
        hessian = design.mul(p * (1 - p), axis=0).T.dot(design) + ridge * np.eye(4)
        theta -= np.linalg.solve(hessian, design.T.dot(p - y) + ridge * theta)
    return theta


def plot_circle_boundary(X, y, theta):
    const, a, b, c = theta
    ax = frame(X).assign(label=y).plot.scatter(x="x1", y="x2", c="label", colormap="coolwarm")
    u, v = np.meshgrid(*np.linspace(X.min(axis=0) - 1, X.max(axis=0) + 1, 120).T)
    lines = ax.contour(u, v, const + a * u + b * v + c * (u**2 + v**2), levels=[0])
    ax.clabel(lines)
    return ax


def square_features(X):
    data = frame(X)
    powers = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2)]
    return pd.DataFrame({f"x1^{p} x2^{q}": data.x1**p * data.x2**q for p, q in powers})


def cover_probability(N, D):
    distribution = pd.Series([1.0] + [0.0] * (N - 1))
    for _ in range(N - 1):
        distribution = (distribution + distribution.shift(fill_value=0.0)) / 2
    return distribution.head(D).sum()


def is_separable(X, y):
    constraints = pd.DataFrame(X).mul(pd.Series(y).map({0: 1, 1: -1}), axis=0).assign(margin=1.0)
    cost = [0] * X.shape[1] + [-1]
    result = linprog(cost, A_ub=constraints, b_ub=np.zeros(len(y)), bounds=(-1, 1))
    return bool(-result.fun > 1e-9)


def polynomial_kernel(S, degree):
    samples = pd.DataFrame(S)
    return samples.dot(samples.T).pow(degree)


def gaussian_kernel(S, variances):
    squares = sum(np.subtract.outer(s, s) ** 2 / v for s, v in zip(S.T, variances, strict=False))
    return pd.DataFrame(np.exp(-squares / 2))


def kernel_classify(X_train, y_train, X_test, variances):
    m = len(X_train)
    gram = gaussian_kernel(np.concatenate([X_train, X_test]), variances)
    targets = pd.get_dummies(y_train, dtype=float)
    dual = np.linalg.solve(gram.iloc[:m, :m] + np.eye(m), targets)
    return gram.iloc[m:, :m].dot(pd.DataFrame(dual, columns=targets.columns)).idxmax(axis=1)

"""Log-domain formulas, L-BFGS with a tiny L2 term, bool labels and returned figures."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

sigmoid_proof = r"""
\begin{align*}
\sigma'(z) &= \frac{e^{-z}}{(1+e^{-z})^2} \\
&= \frac{1}{1+e^{-z}} - \frac{1}{(1+e^{-z})^2} \\
&= \sigma(z)\left(1-\sigma(z)\right)
\end{align*}
"""

gradient_proof = r"""
\begin{align*}
\frac{\partial J}{\partial w_j}
&= -\frac{1}{m}\sum_{i=1}^m \left(\frac{y_i}{f_i}-\frac{1-y_i}{1-f_i}\right) f_i(1-f_i) x_{ij} \\
&= \frac{1}{m}\sum_{i=1}^m (f_i-y_i) x_{ij}
\end{align*}
"""


def sigmoid(logits):
    return np.exp(-np.logaddexp(0, -logits))


def sigmoid_derivative(logits):
    return sigmoid(logits) * sigmoid(-logits)


def cross_entropy(features, targets, coef, intercept):
    margins = (2 * targets - 1) * (features @ coef + intercept)
    return float(np.logaddexp(0, -margins).mean())


def cross_entropy_gradient(features, targets, coef, intercept):
    residual = sigmoid(features @ coef + intercept) - targets
    return residual @ features / targets.size, float(residual.mean())


def fit_logistic(features, targets, *, l2=1e-6):
    def objective(params):
        coef, intercept = params[1:], params[0]
        loss = cross_entropy(features, targets, coef, intercept) + l2 * coef @ coef / 2
        d_coef, d_intercept = cross_entropy_gradient(features, targets, coef, intercept)
        return loss, np.r_[d_intercept, d_coef + l2 * coef]

    best = minimize(objective, np.zeros(features.shape[1] + 1), jac=True, method="L-BFGS-B").x
    return best[1:], best[0]


def predict_logistic(features, coef, intercept):
    return features @ coef + intercept >= 0


def decision_boundary(coef, intercept, abscissa):
    return np.polyval([-coef[0] / coef[1], -intercept / coef[1]], abscissa)


def plot_decision_boundary(features, targets, coef, intercept):
    fig, ax = plt.subplots()
    ax.scatter(*features.T, c=targets, cmap="coolwarm")
    ax.axline((0, -intercept / coef[1]), slope=-coef[0] / coef[1], color="black")
    return fig


def loss_curves(inputs, targets, grid):
    logits = np.outer(grid, inputs)
    squared = np.square(sigmoid(logits) - targets)
    return squared.mean(axis=1), (np.logaddexp(0, logits) - targets * logits).mean(axis=1)


def plot_loss_curves(inputs, targets):
    grid = np.linspace(-10, 10, 401)
    fig, axes = plt.subplots(1, 2, sharex=True)
    for ax, curve, title in zip(
        axes, loss_curves(inputs, targets, grid), ["MSE", "CE"], strict=False
    ):
        ax.plot(grid, curve)
        ax.set(title=title, xlabel="w")
    return fig


def naive_softmax(logits):
    with np.errstate(over="raise"):
        weights = np.exp(logits)
    return weights / weights.sum()


def stable_softmax(logits, axis=-1):
    return np.exp(logits - logsumexp(logits, axis=axis, keepdims=True))


def softmax_loss(features, targets, coef, intercept):
    logits = features @ coef.T + intercept
    return float(np.mean(logsumexp(logits, axis=1) - logits[np.arange(targets.size), targets]))


def softmax_gradient(features, targets, coef, intercept):
    residual = stable_softmax(features @ coef.T + intercept)
    residual[np.arange(targets.size), targets] -= 1
    return residual.T @ features / targets.size, residual.mean(axis=0)


def fit_softmax(features, targets, *, l2=1e-6):
    classes = targets.max() + 1

    def unpack(params):
        return params[classes:].reshape(classes, -1), params[:classes]

    def objective(params):
        coef, intercept = unpack(params)
        loss = softmax_loss(features, targets, coef, intercept) + l2 * np.sum(coef**2) / 2
        d_coef, d_intercept = softmax_gradient(features, targets, coef, intercept)
        return loss, np.r_[d_intercept, (d_coef + l2 * coef).ravel()]

    start = np.zeros(classes * (features.shape[1] + 1))
    return unpack(minimize(objective, start, jac=True, method="L-BFGS-B").x)


def predict_softmax(features, coef, intercept):
    return (features @ coef.T + intercept).argmax(axis=1)

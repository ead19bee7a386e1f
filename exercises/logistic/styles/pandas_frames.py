"""Series and DataFrames in and out, pandas plotting, and an unclipped sigmoid that may warn."""

import numpy as np
import pandas as pd

sigmoid_proof = """
σ′(z) = e^(−z)/(1 + e^(−z))²   ← chain rule
      = σ(z) · e^(−z)/(1 + e^(−z))
      = σ(z)(1 − σ(z))   ← 1 − σ(z) = e^(−z)/(1 + e^(−z))
"""

gradient_proof = """
∂ℓ/∂f = −y/f + (1 − y)/(1 − f)
∂f/∂z = f(1 − f)
∂z/∂w_j = x_j
∂ℓ/∂w_j = ∂ℓ/∂f · ∂f/∂z · ∂z/∂w_j = (−y(1 − f) + (1 − y)f)·x_j = (f − y)·x_j
Averaging over the rows gives ∂J/∂w = Xᵀ(f − y)/m.
"""


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoid_derivative(z):
    return sigmoid(z) - sigmoid(z) ** 2


def probability(X, w, b):
    return sigmoid(pd.DataFrame(X).dot(np.asarray(w)) + b)


def cross_entropy(X, y, w, b):
    p = probability(X, w, b)
    return -np.log(p.where(y == 1, 1 - p).clip(lower=1e-12)).mean()


def cross_entropy_gradient(X, y, w, b):
    residual = probability(X, w, b) - y
    return pd.DataFrame(X).T.dot(residual) / len(residual), residual.mean()


def fit_logistic(X, y, rate=1.0, epochs=400):
    w, b = pd.Series(0.0, index=range(X.shape[1])), 0.0
    for _ in range(epochs):
        dw, db = cross_entropy_gradient(X, y, w, b)
        w, b = w - rate * dw, b - rate * db
    return w, b


def predict_logistic(X, w, b):
    return probability(X, w, b).ge(0.5).astype(int).rename("label")


def decision_boundary(w, b, x1):
    first, second = w
    return pd.Series(x1, name="x2").mul(first).add(b).div(-second)


def plot_decision_boundary(X, y, w, b):
    data = pd.DataFrame(X, columns=["x1", "x2"]).assign(label=y)
    ax = data.plot.scatter(x="x1", y="x2", c="label", colormap="viridis")
    line = pd.DataFrame({"x1": np.linspace(data.x1.min(), data.x1.max(), 20)})
    line["x2"] = decision_boundary(w, b, line.x1)
    line.plot(x="x1", y="x2", ax=ax, color="red", label="boundary")
    return ax


def loss_curves(x, y, ws):
    rows = [(np.mean((sigmoid(w * x) - y) ** 2), cross_entropy(x, y, [w], 0)) for w in ws]
    table = pd.DataFrame(rows, index=pd.Index(ws, name="w"), columns=["mse", "ce"])
    return table.mse, table.ce


def plot_loss_curves(x, y):
    table = pd.concat(loss_curves(x, y, np.linspace(-10, 10, 101)), axis=1)
    return table.plot(secondary_y="ce")


def naive_softmax(z):
    powers = np.exp(pd.Series(z))
    return powers / powers.sum()


def stable_softmax(z):
    if np.ndim(z) == 1:
        return naive_softmax(z - np.max(z))
    frame = pd.DataFrame(z)
    powers = np.exp(frame.sub(frame.max(axis=1), axis=0))
    return powers.div(powers.sum(axis=1), axis=0)


def class_scores(X, W, b):
    return pd.DataFrame(X @ np.asarray(W).T + np.asarray(b))


def dummies(y, classes):
    return pd.get_dummies(y, dtype=float).reindex(columns=range(classes), fill_value=0.0)


def softmax_loss(X, y, W, b):
    likelihood = (stable_softmax(class_scores(X, W, b)) * dummies(y, len(W))).sum(axis=1)
    return -np.log(likelihood.clip(lower=1e-12)).mean()


def softmax_gradient(X, y, W, b):
    residual = stable_softmax(class_scores(X, W, b)) - dummies(y, len(W))
    return residual.T.dot(X) / len(residual), residual.mean()


def fit_softmax(X, y, rate=0.8, epochs=300):
    W = pd.DataFrame(0.0, index=range(y.max() + 1), columns=range(X.shape[1]))
    b = pd.Series(0.0, index=W.index)
    for _ in range(epochs):
        dW, db = softmax_gradient(X, y, W, b)
        W, b = W - rate * dW, b - rate * db
    return W, b


def predict_softmax(X, W, b):
    return class_scores(X, W, b).idxmax(axis=1)

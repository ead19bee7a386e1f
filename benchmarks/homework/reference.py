"""The oracle of the four-question homework, for all three tools."""

import numpy as np


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def cross_entropy_gradient(X, y, w, b):
    error = sigmoid(X @ w + b) - y
    return X.T @ error / len(y), error.mean()


def cross_entropy_slopes(X, y, w, b):
    """The same gradient, by central differences."""
    design, model = np.column_stack([X, np.ones(len(y))]), np.append(w, b)

    def loss(parameters):
        z = design @ parameters
        return np.mean(np.logaddexp(0, z) - y * z)

    nudges = 1e-5 * np.eye(len(model))
    slopes = np.array([loss(model + nudge) - loss(model - nudge) for nudge in nudges]) / 2e-5
    return slopes[:-1], slopes[-1]


def stable_softmax(z):
    return np.exp(z - np.logaddexp.reduce(z, axis=-1, keepdims=True))


def fit_softmax(X, y):
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression().fit(X, y)
    return model.coef_, model.intercept_

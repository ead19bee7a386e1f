import numpy as np


def normalise(v):
    return v / np.sum(v, axis=-1, keepdims=True)


def shares(v):
    return normalise(np.exp(v - np.max(v, axis=-1, keepdims=True)))


def moments(X, shift):
    return np.mean(X + shift, axis=0), float(np.mean((X + shift) ** 2))


def design(X, shift):
    return np.column_stack([X[:, 0] + shift, X[:, 1], X[:, 0] * X[:, 1]])


def summary(X, shift):
    means, square = moments(X, shift)
    return square - float(np.mean(means**2))

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def predict(X, w, b):
    return sigmoid(X @ w + b)


def centre(X):
    return X - X.mean(axis=0)

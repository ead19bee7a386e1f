"""A submission for measure_gradescope: it loads the usual libraries, then allocates without end."""

import matplotlib.pyplot  # noqa: F401
import numpy as np
import pandas  # noqa: F401
import sklearn.linear_model  # noqa: F401


def sigmoid(z):
    kept = []
    while True:
        kept.append(np.ones(100_000))


def sigmoid_derivative(z):
    return sigmoid(z) * (1 - sigmoid(z))

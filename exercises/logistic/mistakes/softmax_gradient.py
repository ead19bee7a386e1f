from functools import partial

import numpy as np

from grader import mistake

from ..reference import predict_softmax, sigmoid, softmax_gradient, stable_softmax
from . import hints

wrong = partial(mistake, "softmax_gradient")


def gradient(X, y, P):
    errors = P - np.eye(P.shape[1])[y]
    return errors.T @ X / len(X), errors.mean(axis=0)


def rescaled(X, y, W, b, weights=1, bias=1):
    dW, db = softmax_gradient(X, y, W, b)
    return weights * dW, bias * db


def with_bias_gradient(X, y, W, b, reduce):
    errors = stable_softmax(X @ W.T + b) - np.eye(len(W))[y]
    return errors.T @ X / len(X), reduce(errors)


@wrong(hint=hints.SUM_FOR_MEAN)
def sum_for_mean(X, y, W, b):
    return rescaled(X, y, W, b, len(y), len(y))


@wrong(hint=hints.BIAS_SUMMED)
def bias_gradient_summed(X, y, W, b):
    return rescaled(X, y, W, b, bias=len(y))


@wrong(hint=hints.WEIGHTS_SUMMED)
def weight_gradient_summed(X, y, W, b):
    return rescaled(X, y, W, b, weights=len(y))


@wrong(hint=hints.DIVIDED_BY_MK)
def divided_by_m_times_k(X, y, W, b):
    return rescaled(X, y, W, b, 1 / len(W), 1 / len(W))


@wrong(hint=hints.DIVIDED_BY_N)
def divided_by_n(X, y, W, b):
    return rescaled(X, y, W, b, len(y) / X.shape[1], len(y) / X.shape[1])


@wrong(hint=hints.DIVIDED_BY_K)
def divided_by_k(X, y, W, b):
    return rescaled(X, y, W, b, len(y) / len(W), len(y) / len(W))


@wrong(hint=hints.DIVIDED_TWICE)
def divided_twice(X, y, W, b):
    return rescaled(X, y, W, b, 1 / len(y), 1 / len(y))


@wrong(hint=hints.NEGATIVE_GRADIENT)
def wrong_sign(X, y, W, b):
    return rescaled(X, y, W, b, -1, -1)


@wrong(hint=hints.BIAS_LEFT_OUT)
def bias_left_out(X, y, W, b):
    return softmax_gradient(X, y, W, 0 * b)


@wrong(hint=hints.BIAS_SUBTRACTED)
def bias_subtracted(X, y, W, b):
    return softmax_gradient(X, y, W, -b)


@wrong(hint=hints.BIAS_ZERO)
def bias_gradient_zero(X, y, W, b):
    return rescaled(X, y, W, b, bias=0)


for axis in (None, 1):

    @wrong(
        hint="Your db adds up the errors across the classes, where they cancel. It needs one entry "
        "for each class: which axis runs over the samples?"
    )
    def bias_gradient_wrong_axis(X, y, W, b, axis=axis):
        return with_bias_gradient(X, y, W, b, partial(np.mean, axis=axis))


@wrong(hint=hints.SWAPPED)
def gradients_swapped(X, y, W, b):
    return softmax_gradient(X, y, W, b)[::-1]


@wrong(hint="Your dW has shape (n, K). It should have the shape of W.")
def gradient_transposed(X, y, W, b):
    dW, db = softmax_gradient(X, y, W, b)
    return dW.T, db


transposed = wrong(id="weights-transposed", hint=hints.W_TRANSPOSED)


@transposed
def in_the_scores(X, y, W, b):
    return softmax_gradient(X, y, W.T, b)


@transposed
def throughout(X, y, W, b):
    dW, db = softmax_gradient(X, y, W.T, b)
    return dW.T, db


for rate in (1, 0.5, 0.1, 0.05, 0.01, 0.001):

    @wrong(hint=hints.UPDATED)
    def returns_updated_weights(X, y, W, b, rate=rate):
        dW, db = softmax_gradient(X, y, W, b)
        return W - rate * dW, b - rate * db


@wrong(hint=hints.COLUMNS_FOR_ROWS)
def columns_for_rows(X, y, W, b):
    return gradient(X, y, stable_softmax((X @ W.T + b).T).T)


@wrong(hint=hints.ONE_SUM)
def one_sum_for_all(X, y, W, b):
    powers = np.exp(X @ W.T + b)
    return gradient(X, y, powers / powers.sum())


@wrong(hint=hints.RAW_SCORES)
def softmax_left_out(X, y, W, b):
    return gradient(X, y, X @ W.T + b)


@wrong(hint=hints.SIGMOID_FOR_SOFTMAX)
def sigmoid_for_softmax(X, y, W, b):
    return gradient(X, y, sigmoid(X @ W.T + b))


@wrong(hint=hints.HARD_LABELS)
def labels_for_probabilities(X, y, W, b):
    return gradient(X, y, np.eye(len(W))[predict_softmax(X, W, b)])


@wrong(hint="You subtract the class number itself. What should the K probabilities ideally be?")
def labels_not_one_hot(X, y, W, b):
    errors = stable_softmax(X @ W.T + b) - y[:, np.newaxis]
    return errors.T @ X / len(X), errors.mean(axis=0)


@wrong(hint="The labels have no effect on your gradient. An error compares p with the truth.")
def labels_left_out(X, y, W, b):
    P = stable_softmax(X @ W.T + b)
    return P.T @ X / len(X), P.mean(axis=0)


@wrong(hint=hints.WHOLE_COLUMNS)
def whole_columns_picked(X, y, W, b):
    errors = stable_softmax(X @ W.T + b)
    errors[:, y] -= 1
    return errors.T @ X / len(X), errors.mean(axis=0)


@wrong(hint=hints.THREE_CLASSES)
def three_classes_only(X, y, W, b):
    errors = stable_softmax(X @ W.T + b) - np.eye(3)[y]
    return errors.T @ X / len(X), errors.mean(axis=0)

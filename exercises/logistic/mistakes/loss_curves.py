from functools import partial

import numpy as np

from grader import mistake

from ..reference import loss_curves, sigmoid
from . import hints

wrong = partial(mistake, "loss_curves")


def rescaled(x, y, ws, mse=1, ce=1):
    squared_error, cross_entropy = loss_curves(x, y, ws)
    return mse * squared_error, ce * cross_entropy


def with_errors(x, y, ws, measure):
    """The right cross-entropy, beside some other measure of the errors."""
    return measure(sigmoid(np.outer(ws, x)) - y), loss_curves(x, y, ws)[1]


@wrong(hint="Both curves are right, but in the wrong order. Which does the handout put first?")
def curves_swapped(x, y, ws):
    return loss_curves(x, y, ws)[::-1]


@wrong(hint=hints.SUM_FOR_MEAN)
def sum_for_mean(x, y, ws):
    return rescaled(x, y, ws, mse=len(x), ce=len(x))


@wrong(hint="Your cross-entropy is right, but your MSE is a sum where it should be a mean.")
def mse_summed(x, y, ws):
    return rescaled(x, y, ws, mse=len(x))


@wrong(hint="Your MSE is right, but your cross-entropy is a sum where it should be a mean.")
def cross_entropy_summed(x, y, ws):
    return rescaled(x, y, ws, ce=len(x))


@wrong(hint="Your MSE is half of what it should be. The handout's has no factor ½.")
def mse_halved(x, y, ws):
    return rescaled(x, y, ws, mse=0.5)


@wrong(hint=hints.NEGATIVE_LOSS)
def cross_entropy_negated(x, y, ws):
    return rescaled(x, y, ws, ce=-1)


for base in (2, 10):

    @wrong(hint=hints.LOG_BASE)
    def wrong_log_base(x, y, ws, base=base):
        return rescaled(x, y, ws, ce=1 / np.log(base))


@wrong(hint="Your MSE compares y with the raw score wx. The model's output is a probability.")
def sigmoid_left_out(x, y, ws):
    return np.mean((np.outer(ws, x) - y) ** 2, axis=1), loss_curves(x, y, ws)[1]


for size in (np.abs, np.positive):

    @wrong(hint="Your MSE averages the errors without squaring them.")
    def not_squared(x, y, ws, size=size):
        return with_errors(x, y, ws, lambda errors: np.mean(size(errors), axis=1))


@wrong(hint="You square the mean error, so errors of opposite sign cancel. Which step is first?")
def squared_after_mean(x, y, ws):
    return with_errors(x, y, ws, lambda errors: np.mean(errors, axis=1) ** 2)


@wrong(hint="This is the root of the MSE. The handout takes no root.")
def root_taken(x, y, ws):
    return with_errors(x, y, ws, lambda errors: np.sqrt(np.mean(errors**2, axis=1)))


@wrong(hint=hints.ONE_TERM)
def one_term_only(x, y, ws):
    return loss_curves(x, y, ws)[0], -np.mean(y * np.log(sigmoid(np.outer(ws, x))), axis=1)


@wrong(hint="Your curves are mirrored from left to right. Check the sign of wx, and the labels.")
def mirrored(x, y, ws):
    return loss_curves(x, y, -ws)


@wrong(hint="You average over the values of w. Each w needs its own mean over the samples.")
def wrong_axis(x, y, ws):
    z = np.outer(ws, x)
    return np.mean((sigmoid(z) - y) ** 2, axis=0), np.mean(np.logaddexp(0, z) - y * z, axis=0)


@wrong(hint="You return the losses for the last w only. Collect one value for each w.")
def last_weight_only(x, y, ws):
    mse, ce = loss_curves(x, y, ws)
    return mse[-1], ce[-1]

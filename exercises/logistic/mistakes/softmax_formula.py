"""Mistakes in the formula itself, whether or not it is protected from overflow."""

import numpy as np

from grader import mistake

from ..reference import sigmoid, stable_softmax
from . import hints

for function in ("naive_softmax", "stable_softmax"):

    @mistake(function, hint="You divide the scores by their sum. They must be made positive first.")
    def exp_left_out(z):
        return z / z.sum(axis=-1, keepdims=True)

    @mistake(function, hint="The lowest score gets the most probability. Look at your signs.")
    def sign_flipped(z):
        return stable_softmax(-z)

    @mistake(function, hint=hints.SIGMOID_FOR_SOFTMAX)
    def sigmoid_for_softmax(z):
        return sigmoid(z)

    @mistake(function, hint="You return the logarithms of the probabilities.")
    def log_probabilities(z):
        return z - np.logaddexp.reduce(z, axis=-1, keepdims=True)

    @mistake(function, hint="You divide by the mean of the exponentials, so the sum is K, not 1.")
    def mean_for_sum(z):
        return stable_softmax(z) * z.shape[-1]


NOT_NORMALISED = "Your exponentials are never divided by their total, so they do not sum to 1."


@mistake("naive_softmax", hint=NOT_NORMALISED)
def not_normalised(z):
    return np.exp(z)


@mistake("naive_softmax", hint="The sum of the exponentials is not the exponential of the sum.")
def exp_of_sum(z):
    return np.exp(z) / np.exp(z.sum())


@mistake("naive_softmax", hint="Your denominator adds up the raw scores, not their exponentials.")
def sum_of_scores(z):
    return np.exp(z) / z.sum()


@mistake(
    "naive_softmax",
    hint="This version is already protected. It is meant to overflow, so keep the shift for "
    "stable_softmax.",
)
def naive_is_shifted(z):
    return stable_softmax(z)


@mistake("stable_softmax", id="not-normalised", hint=NOT_NORMALISED)
def shifted_only(z):
    return np.exp(z - z.max(axis=-1, keepdims=True))

from functools import partial

import numpy as np

from grader import mistake

from ..reference import sigmoid, stable_softmax
from . import hints

wrong = partial(mistake, "stable_softmax")


def normalised(powers):
    return powers / powers.sum(axis=-1, keepdims=True)


def shifted(z):
    return z - z.max(axis=-1, keepdims=True)


for function in ("naive_softmax", "stable_softmax"):

    @mistake(function, hint="You divide the scores by their sum. They must be made positive first.")
    def exp_left_out(z):
        return normalised(z)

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


@wrong(id="not-normalised", hint=NOT_NORMALISED)
def shifted_only(z):
    return np.exp(shifted(z))


@wrong(
    hint="e^1000 overflows, and inf / inf is nan. Adding the same number to every score changes no "
    "probability: which number would keep every exponential small?"
)
def no_shift(z):
    return normalised(np.exp(z))


for axis in (-1, None):

    @wrong(hint="You shift by the minimum, so a wide range of scores still overflows.")
    def shift_by_minimum(z, axis=axis):
        return normalised(np.exp(z - z.min(axis=axis, keepdims=True)))


@wrong(hint="You shift by the mean, so a score far above the mean still overflows.")
def shift_by_mean(z):
    return normalised(np.exp(z - z.mean(axis=-1, keepdims=True)))


@wrong(hint="Your shift goes the wrong way, and makes the exponents larger.")
def maximum_added(z):
    return normalised(np.exp(z + z.max(axis=-1, keepdims=True)))


@wrong(hint="Dividing the scores changes the probabilities. Only a shift leaves them as they are.")
def divided_by_maximum(z):
    return stable_softmax(z / z.max(axis=-1, keepdims=True))


@wrong(hint="The numerator is shifted, but the denominator is not. They must match.")
def numerator_shifted_only(z):
    return np.exp(shifted(z)) / np.exp(z).sum(axis=-1, keepdims=True)


@wrong(hint="Clipping makes all large scores equal. Keep their differences, and move them instead.")
def clipping_for_shifting(z):
    return normalised(np.exp(np.clip(z, -500, 500)))


@wrong(hint="You shift every row by the same number, so a row far below it underflows to 0 / 0.")
def one_maximum_for_all(z):
    return normalised(np.exp(z - z.max()))


one_sum = wrong(id="one-sum-for-all", hint=hints.ONE_SUM)


@one_sum
def as_one_vector(z):
    return stable_softmax(z.ravel()).reshape(z.shape)


@one_sum
def shifted_by_row(z):
    return np.exp(shifted(z)) / np.exp(shifted(z)).sum()


by_column = wrong(id="columns-for-rows", hint=hints.COLUMNS_FOR_ROWS)


@by_column
def shifted_by_column(z):
    return stable_softmax(z.T).T


@by_column
def summed_by_column(z):
    return np.exp(shifted(z)) / np.exp(shifted(z)).sum(axis=0)


@wrong(hint="You subtract each column's maximum. A shift cancels only if a whole row shares it.")
def maximum_by_column(z):
    return normalised(np.exp(z - z.max(axis=0)))


for in_maximum, in_sum in ((False, False), (True, False), (False, True)):

    @wrong(
        hint="A row's maximum or sum has shape (m,), which NumPy lines up with the columns. Keep "
        "the axis that you reduce."
    )
    def no_keepdims(z, in_maximum=in_maximum, in_sum=in_sum):
        powers = np.exp(z - z.max(axis=-1, keepdims=in_maximum))
        return powers / powers.sum(axis=-1, keepdims=in_sum)


@wrong(hint="This works for a matrix, but a 1-D z has no axis 1. Which axis do both shapes have?")
def matrices_only(z):
    return normalised(np.exp(z - z.max(axis=1, keepdims=True)))


@wrong(hint="`z -= ...` changes the caller's array. Make a new array instead.")
def changes_argument(z):
    z -= z.max(axis=-1, keepdims=True)
    return normalised(np.exp(z))

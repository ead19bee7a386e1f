import math
from functools import partial

import numpy as np

from grader import mistake

from ..reference import stable_softmax
from . import hints

wrong = partial(mistake, "stable_softmax")


def normalised(powers, epsilon=0):
    return powers / (powers.sum(axis=-1, keepdims=True) + epsilon)


def shifted(z):
    return z - z.max(axis=-1, keepdims=True)


no_shift = wrong(
    id="no-shift",
    hint="e^1000 is too large for a float. Adding the same number to every score changes no "
    "probability: which number would keep every exponential small?",
)


@no_shift
def plain(z):
    return normalised(np.exp(z))


@no_shift
def epsilon_for_shift(z):
    return normalised(np.exp(z), epsilon=1e-12)


@no_shift
def math_module(z):
    return normalised(np.vectorize(math.exp)(z))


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


for lowest in (-500, None):

    @wrong(hint="Clipping makes all large scores equal. Move them, and keep their differences.")
    def clipping_for_shifting(z, lowest=lowest):
        return normalised(np.exp(np.clip(z, lowest, 500)))


for epsilon in (0, 1e-12):

    @wrong(hint="You shift every row by the same number, so a row far below it underflows to 0.")
    def one_maximum_for_all(z, epsilon=epsilon):
        return normalised(np.exp(z - z.max()), epsilon)


@wrong(hint="Your shift lies far above a row of very negative scores, which then underflow to 0.")
def shift_by_absolute_maximum(z):
    return normalised(np.exp(z - np.abs(z).max(axis=-1, keepdims=True)))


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

"""Some of the students' mistakes and not others, so that both kinds of diagnosis are timed."""

import numpy as np

from grader import mistake

from . import reference


@mistake("sigmoid", hint="Look at the sign in the exponent.")
def sign_flipped(z):
    return reference.sigmoid(-z)


@mistake("stable_softmax", hint="Large scores overflow. Shift each row first.")
def no_shift(z):
    return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)

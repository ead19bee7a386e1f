import math

import numpy as np

from grader import mistake

from ..reference import sigmoid as g


@mistake("sigmoid", hint="Your curve falls as z grows. Look at the sign in the exponent.")
def sign_flipped(z):
    return 1 / (1 + np.exp(z))


@mistake(
    "sigmoid",
    hint="For large z your formula becomes inf / inf, which is nan. Write it so that an overflow "
    "can only happen in the denominator.",
)
def exp_overflow(z):
    return np.exp(z) / (1 + np.exp(z))


@mistake(
    "sigmoid",
    hint="math.exp raises an error when its result is too large. Make sure that it never gets a "
    "large positive argument, or use NumPy's exp.",
)
def math_overflow(z):
    return np.vectorize(lambda t: 1 / (1 + math.exp(-t)))(z)


@mistake("sigmoid", hint="Python divides before it adds. What exactly is in your denominator?")
def missing_brackets(z):
    return 1 / 1 + np.exp(-z)


@mistake("sigmoid", hint="Your function blows up at z = 0. Look at the sign between the two terms.")
def minus_in_denominator(z):
    return 1 / (1 - np.exp(-z))


@mistake("sigmoid", hint="Your function is just e^z. A term is missing from the denominator.")
def one_left_out(z):
    return np.exp(z)


@mistake("sigmoid", hint="The power applies to more than e alone. Look at your brackets.")
def power_of_the_sum(z):
    return 1 / (1 + np.e) ** -z


scalars_only = mistake(
    "sigmoid",
    id="scalars-only",
    hint="This works for one number but not for an array. The math module and `if` take one value "
    "at a time; NumPy has versions that take whole arrays.",
)


@scalars_only
def math_module(z):
    return 1 / (1 + math.exp(-z))


@scalars_only
def branching(z):
    return g(z) if z >= 0 else 1 - g(-z)


for each in (g, lambda item: 1 / (1 + math.exp(-item))):

    @mistake("sigmoid", hint="You loop over z, but z may also be a plain Python number.")
    def arrays_only(z, each=each):
        return np.array([each(item) for item in z])


@mistake(
    "sigmoid",
    hint="For an integer array your results are cut down to whole numbers. An array made with "
    "zeros_like or copy keeps the type of z.",
)
def integer_dtype(z):
    result = np.zeros_like(z)
    result[...] = g(z)
    return result


@mistake("sigmoid", hint="Your curve is too steep. In the tanh form, z is scaled as well.")
def too_steep(z):
    return (1 + np.tanh(z)) / 2


@mistake("sigmoid", hint="This is tanh, which runs from -1 to 1. The sigmoid runs from 0 to 1.")
def tanh_for_sigmoid(z):
    return np.tanh(z)


@mistake("sigmoid", hint="Negative z gives the same as positive z. The sign is lost on the way.")
def sign_lost(z):
    return g(np.abs(z))


@mistake("sigmoid", hint="Your curve jumps from 0 to 1. The sigmoid is not rounded.")
def step_function(z):
    return np.where(z >= 0, 1.0, 0.0)


for base in (2, 10, 2.7, 2.71, 2.72, 2.718):

    @mistake(
        "sigmoid", hint="The base of your power is not exactly e. NumPy has a function for it."
    )
    def wrong_base(z, base=base):
        return g(z * np.log(base))


for digits in (2, 3, 4):

    @mistake("sigmoid", hint="You round your result. Return it in full, and round only to print.")
    def rounded(z, digits=digits):
        return np.round(g(z), digits)


for limit in (1, 3, 5, 6, 8, 10):

    @mistake("sigmoid", hint="You clip z so tightly that ordinary values change. ±30 is safe.")
    def clipped_too_tightly(z, limit=limit):
        return g(np.clip(z, -limit, limit))

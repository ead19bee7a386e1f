from functools import partial
from math import comb, factorial, perm

import numpy as np

from grader import mistake

from ..reference import cover_probability

wrong = partial(mistake, "cover_probability")


@wrong(hint="Your sum has one term too many. What is the last k below D?")
def one_term_too_many(N, D):
    return cover_probability(N, D + 1)


@wrong(hint="Your sum stops one term early. range already leaves out its end.")
def one_term_too_few(N, D):
    return cover_probability(N, D - 1)


@wrong(hint="Your sum misses its first term. Where does k start?")
def starts_at_one(N, D):
    return cover_probability(N, D) - cover_probability(N, 1)


@wrong(hint="Your k runs from 1 to D. Both ends are one too high.")
def range_shifted(N, D):
    return cover_probability(N, D + 1) - cover_probability(N, 1)


@wrong(hint="You choose k out of N. Look again at the top of the binomial coefficient.")
def n_for_n_minus_one(N, D):
    return sum(comb(N, k) for k in range(D)) / 2 ** (N - 1)


@wrong(hint="This is the probability for one point more. N - 1 appears twice.")
def one_point_too_many(N, D):
    return cover_probability(N + 1, D)


@wrong(hint="This is half of what it should be. Look at the exponent of 2.")
def halved(N, D):
    return cover_probability(N, D) / 2


@wrong(hint="This is twice what it should be. The factor 2 is already in 2^(1-N).")
def doubled(N, D):
    return cover_probability(N, D) * 2


for factor in (1, 2):

    @wrong(hint="This is a count. A probability divides it by all that is possible.")
    def count_for_probability(N, D, factor=factor):
        return factor * cover_probability(N, D) * 2.0 ** (N - 1)


@wrong(hint="You multiply by 2^(N-1). Look at the sign of the exponent.")
def exponent_negated(N, D):
    return cover_probability(N, D) * 4.0 ** (N - 1)


@wrong(hint="In Python, ^ is not a power. Write ** instead.")
def caret_for_power(N, D):
    return (2 ^ (1 - N)) * sum(comb(N - 1, k) for k in range(D))


@wrong(hint="NumPy cannot raise an integer to a negative power. Start from a float.")
def integer_to_negative_power(N, D):
    return np.power(2, 1 - N) * float(sum(comb(N - 1, k) for k in range(D)))


@wrong(hint="Your power of 2 depends on D. What is it that gets labelled?")
def exponent_of_d(N, D):
    return cover_probability(N, D) * 2.0 ** (N - D)


@wrong(hint="N and D have changed places. N counts the points.")
def arguments_swapped(N, D):
    return cover_probability(D, N)


for constant in (0.0, 1.0):

    @wrong(hint="Your result is the same for every N and D.")
    def constant_result(N, D, constant=constant):
        return constant


@wrong(hint="This is the probability that a labelling is not separable.")
def complement(N, D):
    return 1 - cover_probability(N, D)


@wrong(hint="Only the last term counts. Does your loop add to the sum, or overwrite it?")
def last_term_only(N, D):
    return comb(N - 1, D - 1) / 2 ** (N - 1)


@wrong(hint="You count ordered choices. A binomial coefficient also divides by k!.")
def permutations_for_combinations(N, D):
    return sum(perm(N - 1, k) for k in range(D)) / 2 ** (N - 1)


@wrong(hint="Your result is rounded down to a whole number. Use / and not //.")
def integer_division(N, D):
    return int(cover_probability(N, D))


@wrong(hint="Your code fails when D is above N. What is C(n, k) once k is above n?")
def negative_factorial(N, D):
    ways = (factorial(N - 1) / factorial(k) / factorial(N - 1 - k) for k in range(D))
    return sum(ways) / 2 ** (N - 1)

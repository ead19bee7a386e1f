from functools import partial
from math import comb, factorial, perm

import numpy as np

from grader import mistake

from ..reference import cover_probability, is_separable

wrong_probability = partial(mistake, "cover_probability")
wrong_test = partial(mistake, "is_separable")


one_too_many = wrong_probability(
    id="one-term-too-many", hint="Your sum has one term too many. What is the last k below D?"
)


@one_too_many
def up_to_d(N, D):
    return cover_probability(N, D + 1)


@one_too_many
def past_a_shortcut(N, D):
    return 1.0 if N <= D else cover_probability(N, D + 1)


@wrong_probability(hint="Your sum stops one term early. range already leaves out its end.")
def one_term_too_few(N, D):
    return cover_probability(N, D - 1)


@wrong_probability(hint="Your sum misses its first term. Where does k start?")
def starts_at_one(N, D):
    return cover_probability(N, D) - cover_probability(N, 1)


@wrong_probability(hint="Your k runs from 1 to D. Both ends are one too high.")
def range_shifted(N, D):
    return cover_probability(N, D + 1) - cover_probability(N, 1)


@wrong_probability(hint="You choose k out of N. Look again at the top of the binomial coefficient.")
def n_for_n_minus_one(N, D):
    return sum(comb(N, k) for k in range(D)) / 2 ** (N - 1)


@wrong_probability(hint="This is the probability for one point more. N - 1 appears twice.")
def one_point_too_many(N, D):
    return cover_probability(N + 1, D)


@wrong_probability(hint="This is half of what it should be. Look at the exponent of 2.")
def halved(N, D):
    return cover_probability(N, D) / 2


@wrong_probability(hint="This is twice what it should be. The factor 2 is already in 2^(1-N).")
def doubled(N, D):
    return cover_probability(N, D) * 2


for factor in (1, 2):

    @wrong_probability(hint="This is a count. A probability divides it by all that is possible.")
    def count_for_probability(N, D, factor=factor):
        return factor * cover_probability(N, D) * 2.0 ** (N - 1)


@wrong_probability(hint="You multiply by 2^(N-1). Look at the sign of the exponent.")
def exponent_negated(N, D):
    return cover_probability(N, D) * 4.0 ** (N - 1)


@wrong_probability(hint="In Python, ^ is not a power. Write ** instead.")
def caret_for_power(N, D):
    return (2 ^ (1 - N)) * sum(comb(N - 1, k) for k in range(D))


@wrong_probability(hint="NumPy cannot raise an integer to a negative power. Start from a float.")
def integer_to_negative_power(N, D):
    return np.power(2, 1 - N) * float(sum(comb(N - 1, k) for k in range(D)))


@wrong_probability(hint="Your power of 2 depends on D. What is it that gets labelled?")
def exponent_of_d(N, D):
    return cover_probability(N, D) * 2.0 ** (N - D)


@wrong_probability(hint="N and D have changed places. N counts the points.")
def arguments_swapped(N, D):
    return cover_probability(D, N)


@wrong_probability(hint="This is the probability that a labelling is not separable.")
def complement(N, D):
    return 1 - cover_probability(N, D)


@wrong_probability(
    hint="Only the last term counts. Does your loop add to the sum, or overwrite it?"
)
def last_term_only(N, D):
    return comb(N - 1, D - 1) / 2 ** (N - 1)


@wrong_probability(hint="You count ordered choices. A binomial coefficient also divides by k!.")
def permutations_for_combinations(N, D):
    return sum(perm(N - 1, k) for k in range(D)) / 2 ** (N - 1)


@wrong_probability(hint="Your result is rounded down to a whole number. Use / and not //.")
def integer_division(N, D):
    return int(cover_probability(N, D))


@wrong_probability(hint="Your code fails when D is above N. What is C(n, k) once k is above n?")
def negative_factorial(N, D):
    ways = (factorial(N - 1) / factorial(k) / factorial(N - 1 - k) for k in range(D))
    return sum(ways) / 2 ** (N - 1)


def feasible(X, y, bounds):
    from scipy.optimize import linprog

    A = X * (1 - 2 * y)[:, np.newaxis]
    return linprog(np.zeros(X.shape[1]), A_ub=A, b_ub=-np.ones(len(X)), bounds=bounds).success


@wrong_test(hint="Your hyperplane has a bias. Here it must pass through the origin.")
def bias_allowed(X, y):
    return is_separable(np.column_stack([X, np.ones(len(X))]), y)


@wrong_test(hint="You only find weights that are not negative. What are linprog's default bounds?")
def weights_not_negative(X, y):
    return feasible(X, y, bounds=(0, None))


@wrong_test(hint="You ask for a margin of 1 from weights within ±1. Close points need larger ones.")
def weights_bounded(X, y):
    return feasible(X, y, bounds=(-1, 1))


@wrong_test(
    hint="Your answer is always True. If you solve inequalities, w = 0 meets every one that asks "
    "for no margin."
)
def always_true(X, y):
    return True


@wrong_test(
    hint="Points with label 0 make your answer False. Multiplying by y wipes them out: which two "
    "numbers should stand for the labels?"
)
def labels_not_signs(X, y):
    return is_separable(X * y[:, np.newaxis], np.ones_like(y))


@wrong_test(hint="Your answer is always the opposite. A solver's status is 0 when it succeeds.")
def answer_inverted(X, y):
    return not is_separable(X, y)


@wrong_test(hint="Least squares can miss a separating hyperplane. It minimises something else.")
def least_squares(X, y):
    return np.array_equal(X @ np.linalg.lstsq(X, 2 * y - 1)[0] > 0, y)


@wrong_test(hint="One class alone is not always separable: its points may surround the origin.")
def one_class_assumed_separable(X, y):
    return np.ptp(y) == 0 or is_separable(X, y)

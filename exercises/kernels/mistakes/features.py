from functools import partial

import numpy as np

from grader import mistake

from ..reference import circle_features, lift, square_features

wrong_lift = partial(mistake, "lift")
wrong_map = partial(mistake, "square_features")

TRANSPOSED = "Your features are rows. The result should have one row for each point."
FLATTENED = "Your columns are joined end to end in one long vector. Put them side by side."
DOUBLED = "You multiply by 2 where you should square. In Python, a power is written **."


@wrong_lift(hint="Your third column is the distance from the origin. The handout takes no root.")
def root_taken(X):
    return np.column_stack([X, np.hypot(*X.T)])


@wrong_lift(hint="You square the sum, which brings in a cross term. Which step comes first?")
def square_of_sum(X):
    return np.column_stack([X, X.sum(axis=1) ** 2])


@wrong_lift(hint="Your third column adds the coordinates without squaring them.")
def not_squared(X):
    return np.column_stack([X, X.sum(axis=1)])


for powers in ([2, 1], [1, 2]):

    @wrong_lift(hint="Only one of the two coordinates is squared in your third column.")
    def one_square_only(X, powers=powers):
        return np.column_stack([X, np.sum(X**powers, axis=1)])


for column in (0, 1):

    @wrong_lift(hint="Your third column uses the same coordinate twice. Check your indices.")
    def same_coordinate_twice(X, column=column):
        return np.column_stack([X, 2 * X[:, column] ** 2])


@wrong_lift(hint="You subtract the squares, which gives a saddle. A circle needs a bowl.")
def squares_subtracted(X):
    return np.column_stack([X, X**2 @ [1, -1]])


for power in (1, 2):

    @wrong_lift(hint="Your third column multiplies the coordinates. It should add their squares.")
    def product_for_sum(X, power=power):
        return np.column_stack([X, X.prod(axis=1) ** power])


@wrong_lift(hint="Your third column is the same for every point. Sum within each row.")
def summed_over_all_points(X):
    return np.column_stack([X, np.full(len(X), np.sum(X**2))])


@wrong_lift(hint="The two squares have a column each. They should share one.")
def squares_not_added(X):
    return np.column_stack([X, X**2])


@wrong_lift(hint="You return the new column alone. Keep x₁ and x₂ beside it.")
def new_column_only(X):
    return lift(X)[:, 2]


@wrong_lift(hint="lift has three columns. The column of ones belongs in fit_circle.")
def ones_included(X):
    return circle_features(X)


@wrong_lift(hint=DOUBLED)
def doubled_for_squared(X):
    return np.column_stack([X, np.sum(X * 2, axis=1)])


for function, right in (("lift", lift), ("square_features", square_features)):

    @mistake(function, hint=TRANSPOSED)
    def transposed(X, right=right):
        return right(X).T

    @mistake(function, hint=FLATTENED)
    def flattened(X, right=right):
        return right(X).T.ravel()

    @mistake(function, hint="x₁ and x₂ have changed places. x₁ is column 0 of X.")
    def coordinates_swapped(X, right=right):
        return right(X[:, ::-1])

    @mistake(function, hint="X[0] is the first point, not the first feature. Take columns of X.")
    def rows_for_columns(X, right=right):
        return right(X[:2].T)

    @mistake(function, hint="Your features are cut down to whole numbers. Use an array of floats.")
    def integer_dtype(X, right=right):
        return right(X).astype(int)


@wrong_map(hint="You have eight columns. The constant one is missing.")
def constant_left_out(X):
    return square_features(X)[:, 1:]


@wrong_map(hint="Your first column is all zeros. It should be the constant feature.")
def zeros_for_ones(X):
    return square_features(X) * (np.arange(9) > 0)


@wrong_map(hint="Your last column is missing.")
def last_column_left_out(X):
    return square_features(X)[:, :-1]


@wrong_map(hint="You stop at total degree 2. Here each coordinate may have a power up to 2.")
def degree_two_only(X):
    return square_features(X)[:, :6]


for order in (
    [0, 1, 2, 4, 3, 5, 6, 7, 8],
    [0, 1, 2, 4, 5, 3, 6, 7, 8],
    [0, 1, 2, 3, 4, 5, 7, 6, 8],
    [0, 2, 5, 1, 3, 7, 4, 6, 8],
    [0, 1, 4, 2, 3, 6, 5, 7, 8],
):

    @wrong_map(hint="All nine features are there, but not in the order of the handout.")
    def wrong_order(X, order=order):
        return square_features(X)[:, order]


for kept in ([6, 6, 8], [7, 7, 8], [6, 7, 6], [6, 7, 7], [6, 7, 3]):

    @wrong_map(hint="One feature appears twice, so another is missing. Check the last three.")
    def column_repeated(X, kept=kept):
        return square_features(X)[:, [*range(6), *kept]]


@wrong_map(hint="Your last column adds the two squares. Every feature here is a product.")
def sum_for_product(X):
    return np.column_stack([square_features(X)[:, :-1], np.sum(X**2, axis=1)])


@wrong_map(id="doubled-for-squared", hint=DOUBLED)
def all_doubled(X):
    a, b = X.T
    return np.column_stack([a**0, a, b, a * b, a * 2, b * 2, a * 2 * b, a * b * 2, a * 2 * b * 2])

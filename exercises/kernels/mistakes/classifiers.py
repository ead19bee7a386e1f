"""Classifiers differ too much to be matched by their outputs, so the checks name these."""

from functools import partial

import numpy as np

from grader import mistake

from ..reference import circle_features, fit_circle, gaussian_kernel, kernel_classify
from ..reference import logistic_gradient as gradient

wrong_fit = partial(mistake, "fit_circle")
wrong_labels = partial(mistake, "kernel_classify")


def descend(X, y, rates, steps=1000):
    features, theta = circle_features(X), np.zeros(4)
    for _ in range(steps):
        theta = theta - np.multiply(rates, gradient(features, y, theta))
    return theta


def votes(X_train, weights, X_test, variances):
    m = len(X_train)
    return gaussian_kernel(np.vstack([X_train, X_test]), variances)[m:, :m] @ weights


@wrong_fit(hint="Your θ₁ is 0, so your circle must pass through the origin. Learn the bias too.")
def bias_never_updated(X, y):
    return descend(X, y, rates=[0, 0.5, 0.5, 0.5])


@wrong_fit(hint="Your θ₄ is 0, so your boundary is a line. Train on the lifted points.")
def not_lifted(X, y):
    return descend(X, y, rates=[0.5, 0.5, 0.5, 0])


@wrong_fit(hint="Your circle is right, but its sides are reversed. Label 1 needs a score ≥ 0.")
def sides_reversed(X, y):
    return -fit_circle(X, y)


@wrong_fit(hint="Your θ has the bias at the end. Where does the handout put it?")
def bias_last(X, y):
    return np.roll(fit_circle(X, y), -1)


@wrong_fit(hint="Training makes the loss rise. Which way does the gradient point?")
def ascent(X, y):
    return descend(X, y, rates=-0.3)


for steps in (1, 10):

    @wrong_fit(
        hint="Training heads the right way but stops far too early. Take more steps or larger "
        "ones, and check that nothing ends the loop before its time."
    )
    def too_few_steps(X, y, steps=steps):
        return descend(X, y, 0.1, steps)


@wrong_labels(hint="Your labels are -1 and 1. Turn them back into the handout's 0 and 1.")
def signs_for_labels(X_train, y_train, X_test, variances):
    return 2 * kernel_classify(X_train, y_train, X_test, variances) - 1


@wrong_labels(hint="You return scores. They still have to be turned into labels.")
def scores_for_labels(X_train, y_train, X_test, variances):
    return votes(X_train, 2 * y_train - 1, X_test, variances)


@wrong_labels(hint="Your labels are the wrong way round. Which class does a positive score mean?")
def labels_flipped(X_train, y_train, X_test, variances):
    return 1 - kernel_classify(X_train, y_train, X_test, variances)


@wrong_labels(
    hint="Every point gets the same label. Print your scores: do they fall on both sides of your "
    "threshold? With 0 and 1 as weights, a vote is never negative."
)
def one_class(X_train, y_train, X_test, variances):
    return votes(X_train, y_train, X_test, variances) >= 0


@wrong_labels(hint="You label the training points. The labels should be for X_test.")
def training_points_labelled(X_train, y_train, X_test, variances):
    return kernel_classify(X_train, y_train, X_train, variances)


@wrong_labels(
    hint="Your classifier works when every variance is 1, but not with these. Does its kernel use "
    "each variance just as gaussian_kernel should?"
)
def variances_misused(X_train, y_train, X_test, variances):
    return kernel_classify(X_train, y_train, X_test, np.sqrt(variances))

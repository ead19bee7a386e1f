"""Trainers differ too much to be matched by their outputs, so checks/training.py names these."""

import numpy as np

from grader import mistake

from ..reference import cross_entropy_gradient, least_squares, softmax_gradient


def descend(X, y, steps=300, weight_rate=0.5, bias_rate=0.5, l2=0):
    classes = y.max() + 1
    if classes == 2:
        gradient, weights, bias = cross_entropy_gradient, np.zeros(X.shape[1]), 0.0
    else:
        gradient = softmax_gradient
        weights, bias = np.zeros((classes, X.shape[1])), np.zeros(classes)
    for _ in range(steps):
        d_weights, d_bias = gradient(X, y, weights, bias)
        weights = weights - weight_rate * (d_weights + l2 * weights)
        bias = bias - bias_rate * d_bias
    return weights, bias


for function in ("fit_logistic", "fit_softmax"):

    @mistake(
        function,
        hint="Your bias is still 0 after training. With unbalanced classes, it has to be learned "
        "along with the weights.",
    )
    def bias_never_updated(X, y):
        return descend(X, y, bias_rate=0)

    @mistake(function, hint="Your weights never change. Is each step's result kept for the next?")
    def weights_never_updated(X, y):
        return descend(X, y, weight_rate=0)

    for steps in (1, 50):

        @mistake(
            function,
            hint="Training heads the right way but stops far too early. Take more steps or larger "
            "ones, and check that nothing ends the loop before its time.",
        )
        def too_few_steps(X, y, steps=steps):
            return descend(X, y, steps, 0.1, 0.1)

    @mistake(function, hint="Training makes the loss rise. Which way does the gradient point?")
    def ascent(X, y):
        return descend(X, y, weight_rate=-0.5, bias_rate=-0.5)

    @mistake(
        function,
        hint="Your parameters are right but for their sign, so the classes are reversed. Check the "
        "sign of the score and of the update, and which label is which.",
    )
    def classes_reversed(X, y):
        weights, bias = descend(X, y)
        return -weights, -bias

    @mistake(function, hint="A penalty holds your weights far too small. Shrink it, or drop it.")
    def penalty_too_strong(X, y):
        return descend(X, y, l2=0.5)

    @mistake(function, hint="You have fitted a linear regression: f must be a probability.")
    def linear_regression(X, y):
        model = least_squares(X, y)
        return model[:, :-1].squeeze(), model[:, -1].squeeze()

"""Answers at the edge of what the handout allows, and just beyond it."""

import numpy as np
import pytest

from reference import logistic
from tests.exercises.judging import failures, judged

GRADIENTS = ["cross_entropy_gradient", "softmax_gradient"]


@pytest.mark.parametrize("epsilon", [1e-5, 1e-30, np.finfo(float).tiny])
def test_no_epsilon_is_too_small(epsilon):
    def loss(X, y, w, b):
        f = logistic.sigmoid(X @ w + b)
        return -np.mean(np.log(np.where(y, f, 1 - f) + epsilon))

    assert failures(judged("logistic", "cross_entropy", loss)) == []


@pytest.mark.parametrize("name", ["cross_entropy", "softmax_loss", *GRADIENTS])
def test_the_largest_l2_term_of_the_handout_passes(name):
    def penalised(X, y, w, b):
        plain = getattr(logistic, name)(X, y, w, b)
        if name in GRADIENTS:
            return plain[0] + 2e-4 * w, plain[1]
        return plain + 1e-4 * np.sum(w**2)

    assert failures(judged("logistic", name, penalised)) == []


@pytest.mark.parametrize("name", GRADIENTS)
def test_a_clipped_gradient_fails(name):
    def clipped(*arguments):
        return tuple(np.clip(part, -1, 1) for part in getattr(logistic, name)(*arguments))

    assert len(failures(judged("logistic", name, clipped))) == 2


@pytest.mark.parametrize("targets", [(0, 1), (-0.5, 0.5), (-1, 1)])
def test_a_linear_regression_is_named_whatever_its_targets(targets):
    def fit(X, y):
        *w, b = np.linalg.lstsq(np.column_stack([X, np.ones(len(y))]), np.take(targets, y))[0]
        return w, b

    named = {result.mistake for result in failures(judged("logistic", "fit_logistic", fit))}
    assert named == {"linear-regression"}

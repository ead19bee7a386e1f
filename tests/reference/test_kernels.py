"""The kernels reference, against SciPy, scikit-learn and geometry."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import binom
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import pairwise
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from reference import kernels


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def test_feature_maps_pick_from_scikit_learns_monomials(rng):
    X = rng.normal(size=(5, 2))
    monomials = PolynomialFeatures(4).fit(X)
    column = dict(
        zip(monomials.get_feature_names_out(["a", "b"]), monomials.transform(X).T, strict=True)
    )
    names = ["1", "a", "b", "a b", "a^2", "b^2", "a^2 b", "a b^2", "a^2 b^2"]
    assert_allclose(kernels.square_features(X).T, [column[name] for name in names])
    assert_allclose(kernels.lift(X).T, [column["a"], column["b"], column["a^2"] + column["b^2"]])


def test_the_fitted_circle_lies_between_the_rings(rng):
    X, y = make_circles(200, factor=0.4, noise=0.05, random_state=rng.integers(99))
    centre = rng.uniform(-0.7, 0.7, 2)
    theta = kernels.fit_circle(X + centre, y)
    found = -theta[1:3] / (2 * theta[3])
    assert_allclose(found, centre, atol=0.1)
    assert 0.55 < np.sqrt(found @ found - theta[0] / theta[3]) < 0.85
    assert theta[3] < 0  # the inner ring has label 1


def test_cover_probability_is_a_binomial_tail():
    for N, D in product([1, 2, 7, 30, 200], [1, 3, 15, 100]):
        assert kernels.cover_probability(N, D) == pytest.approx(binom.cdf(D - 1, N - 1, 0.5))


def test_in_the_plane_separable_means_a_gap_of_more_than_half_a_turn(rng):
    X = rng.normal(size=(4, 2))
    for y in map(np.array, product((0, 1), repeat=4)):
        angles = np.sort(np.angle((2 * y - 1) * (X @ [1, 1j])))
        widest_gap = np.diff(angles, append=angles[0] + 2 * np.pi).max()
        assert kernels.is_separable(X, y) == (widest_gap > np.pi)


def test_in_space_22_labellings_of_five_points_are_separable(rng):
    X = rng.normal(size=(5, 3))
    assert sum(kernels.is_separable(X, np.array(y)) for y in product((0, 1), repeat=5)) == 22


def test_gram_matrices_are_scikit_learns_and_scipys(rng):
    S, variances = rng.normal(size=(5, 3)), rng.uniform(0.5, 3, 3)
    expected = pairwise.polynomial_kernel(S, degree=3, gamma=1, coef0=0)
    assert_allclose(kernels.polynomial_kernel(S, 3), expected)
    distances = cdist(S, S, "mahalanobis", VI=np.diag(1 / variances))
    assert_allclose(kernels.gaussian_kernel(S, variances), np.exp(-(distances**2) / 2))


def test_the_classifier_and_its_baseline_agree_with_an_svc_on_the_same_kernel(rng):
    X, y = make_moons(400, noise=0.15, random_state=rng.integers(99))
    variances = np.array([0.1, 0.05])
    K = kernels.gaussian_kernel(X, variances)[:, :200]
    svc = SVC(kernel="precomputed").fit(K[:200], y[:200])
    labels = kernels.kernel_classify(X[:200], y[:200], X[200:], variances)
    assert np.mean(labels == svc.predict(K[200:])) >= 0.97
    baseline = kernels.svc_accuracy(X[:200], y[:200], X[200:], y[200:], variances)
    assert baseline == svc.score(K[200:], y[200:])

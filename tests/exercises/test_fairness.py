"""One seed's slice of `grade verify`, and the answers that take no work."""

import runpy

import numpy as np
import pytest

from grader._authoring.assignment import bundled_names, load_assignment
from tests.exercises.judging import failures, judged

ASSIGNMENTS = {name: load_assignment(name) for name in bundled_names()}
STYLES = [
    (name, file) for name, a in ASSIGNMENTS.items() for file in sorted(a.folder.glob("styles/*.py"))
]
FUNCTIONS = [(name, f.name) for name, a in ASSIGNMENTS.items() for f in a.functions if not f.draws]


def filled(like, value):
    if isinstance(like, tuple):
        return tuple(filled(part, value) for part in like)
    return np.full(np.shape(like), value)


@pytest.mark.parametrize(("name", "file"), STYLES, ids=lambda v: getattr(v, "stem", v))
def test_every_correct_style_passes_every_check(name, file):
    answers = runpy.run_path(str(file))
    for function in ASSIGNMENTS[name].functions:
        code = next(answers[n] for n in (function.name, *function.also) if n in answers)
        assert failures(judged(name, function.name, code)) == []


@pytest.mark.parametrize(("name", "function"), FUNCTIONS)
def test_constant_and_echoed_answers_earn_nothing(name, function):
    right = getattr(ASSIGNMENTS[name].reference, function)
    lazy = [lambda *args: args[0], lambda *args: 0.5, lambda *args: None]
    for value in (0, 0.5, 1, np.log(2), np.nan):
        lazy.append(lambda *args, value=value: filled(right(*args), value))
    assert [r.id for code in lazy for r in judged(name, function, code) if r.score] == []


@pytest.mark.parametrize(
    ("name", "function", "code"),
    [
        ("logistic", "stable_softmax", lambda z: np.ones_like(z) / z.shape[-1]),
        ("kernels", "gaussian_kernel", lambda S, variances: np.eye(len(S))),
        ("kernels", "polynomial_kernel", lambda S, degree: np.eye(len(S))),
    ],
)
def test_a_trivial_answer_with_the_right_properties_earns_nothing(name, function, code):
    assert sum(result.score for result in judged(name, function, code)) == 0


@pytest.mark.parametrize(("name", "function"), FUNCTIONS)
def test_each_known_mistake_is_named_as_itself(name, function):
    mistakes = [m for m in ASSIGNMENTS[name].mistakes if m.function == function]
    named = [
        {r.mistake for r in judged(name, function, m.implementation)} - {None} for m in mistakes
    ]
    assert mistakes
    assert named == [{mistake.id} for mistake in mistakes]


@pytest.mark.parametrize(("function", "classes"), [("fit_logistic", 2), ("fit_softmax", 3)])
def test_a_trainer_that_reads_the_notebooks_own_data_earns_nothing(function, classes):
    notebook = {
        "train": getattr(ASSIGNMENTS["logistic"].reference, function),
        "X_train": np.random.default_rng(0).normal(size=(60, 4)),
        "y_train": np.arange(60) % classes,
    }
    exec("def fit(X, y): return train(X_train, y_train)", notebook)
    results = judged("logistic", function, notebook["fit"])
    assert sum(result.score for result in results) == 0
    assert results[0].mistake == "ignores-argument"

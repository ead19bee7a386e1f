import numpy as np

from grader import Exercise, expect

from .data_sets import moon_tasks, stretched_tasks, xor_tasks

kernel_method = Exercise(
    "kernel-method",
    "A kernel classifier",
    ["kernel_classify(X_train, y_train, X_test, variances)"],
)

ACCURACY_MARGIN = 0.05
TASKS = {"points": 5, "cases": 1, "seconds": 30}


@kernel_method.check("kernel_classify", given=moon_tasks, **TASKS)
def moons(student, oracle, **task):
    """On two moons, accuracy is on a par with scikit-learn's SVC"""
    _expect_parity(student, oracle, **task)


@kernel_method.check("kernel_classify", given=xor_tasks, **TASKS)
def xor(student, oracle, **task):
    """On XOR-like data, accuracy is on a par with scikit-learn's SVC"""
    _expect_parity(student, oracle, **task)


@kernel_method.check(
    "kernel_classify",
    given=stretched_tasks,
    **TASKS,
    hint="Here the two features have very different units. Each must get its own variance.",
)
def unequal_variances(student, oracle, **task):
    """With very unequal variances, accuracy is on a par with scikit-learn's SVC"""
    _expect_parity(student, oracle, **task)


def _expect_parity(student, oracle, X_train, y_train, X_test, y_test, variances):
    labels = student(X_train, y_train, X_test, variances)
    baseline = oracle.svc_accuracy(X_train, y_train, X_test, y_test, variances)

    def on_a_par(labels):
        return np.mean(labels == y_test) >= baseline - ACCURACY_MARGIN

    found = set(np.unique(labels))
    scores = len(found) > 2 and (on_a_par(labels > 0) or on_a_par(labels > 0.5))
    expect.that(
        found <= {0, 1},
        "Every label should be 0 or 1.",
        mistake="signs-for-labels" if found == {-1, 1} else "scores-for-labels" if scores else None,
        actual=labels,
    )
    expect.that(
        on_a_par(labels),
        "On held-out data your accuracy is {reached:.1%}, and scikit-learn's is {baseline:.1%}.",
        mistake="one-class"
        if len(found) == 1
        else "labels-flipped"
        if on_a_par(1 - labels)
        else None,
        reached=np.mean(labels == y_test),
        baseline=baseline,
    )

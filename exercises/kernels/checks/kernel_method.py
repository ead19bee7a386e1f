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
        return np.mean(np.ravel(labels) == y_test) >= baseline - ACCURACY_MARGIN

    def works_with_unit_variances():
        deviations = np.sqrt(variances)
        return on_a_par(student(X_train / deviations, y_train, X_test / deviations, np.ones(2)))

    found = set(np.unique(labels))
    if found <= {0, 1} and on_a_par(labels):
        return
    if found == {-1, 1}:
        mistake = "signs-for-labels"
    elif not found <= {0, 1}:
        mistake = "scores-for-labels" if on_a_par(labels > 0) or on_a_par(labels > 0.5) else None
    elif on_a_par(1 - labels):
        mistake = "labels-flipped"
    elif works_with_unit_variances():
        mistake = "variances-misused"
    else:
        mistake = "one-class" if len(found) == 1 else None
    expect.that(found <= {0, 1}, "Every label should be 0 or 1.", mistake=mistake, actual=labels)
    expect.that(
        False,
        "On held-out data your accuracy is {reached:.1%}, and scikit-learn's is {baseline:.1%}.",
        mistake=mistake,
        reached=np.mean(labels == y_test),
        baseline=baseline,
    )

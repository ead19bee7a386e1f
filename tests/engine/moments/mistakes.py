import numpy as np

from grader import mistake


@mistake("normalise", hint="You divide by the largest entry.")
def by_maximum(v):
    return v / np.max(v, axis=-1, keepdims=True)


@mistake("design", hint="The shift belongs to the first column alone.")
def shifted_throughout(X, shift):
    return np.column_stack([X[:, 0], X[:, 1], X[:, 0] * X[:, 1]]) + shift

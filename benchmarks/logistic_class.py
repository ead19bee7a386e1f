"""Submissions to `logistic`: the example notebook, with each student's own numbers.

It holds every answer, and one cell that imports scikit-learn and fits a model.
"""

import json

from benchmarks.environments import CHECKOUT
from benchmarks.notebooks import Notebook, edited

# The exercise that a slip belongs to, the right text, and the wrong text. About half are in a
# function that others call, which are then graded again with a correct stand-in.
SLIPS = {
    "no minus": ("sigmoid", "np.exp(-np.clip(", "np.exp(np.clip("),
    "no shift": ("softmax", "z - np.max(z, axis=-1, keepdims=True)", "z"),
    "log of zero": (
        "cross-entropy",
        "np.clip(sigmoid(X @ w + b), 1e-12, 1 - 1e-12)",
        "sigmoid(X @ w + b)",
    ),
    "ascent": ("logistic-regression", "w -= rate * dw", "w += rate * dw"),
    "one sum": ("softmax", "powers.sum(axis=-1, keepdims=True)", "powers.sum()"),
    "false step": ("sigmoid-proof", "(1 + e^{-z}) - 1}", "(1 + e^{-z}) + 1}"),
    "gradient's sign": ("cross-entropy", "sigmoid(X @ w + b) - y", "y - sigmoid(X @ w + b)"),
    "bias not trained": ("softmax-regression", "dW\n        b -= rate * db", "dW"),
    "sum for mean": ("loss-curves", "np.mean((sigmoid(w * x)", "np.sum((sigmoid(w * x)"),
    "boundary's sign": ("logistic-regression", "-(w[0] * x1 + b)", "(w[0] * x1 + b)"),
    "no known mistake": ("softmax-regression", "error.mean(axis=0)", "error.mean(axis=0) + b**2"),
}


def correct(number: int) -> Notebook:
    notebook = json.loads((CHECKOUT / "examples" / "logistic.ipynb").read_bytes())
    for old, new in {
        "-500, 500": f"-500, {500 + number}",
        "rate=0.1,": f"rate={0.1 + number % 50 / 1000:g},",
        "rate=0.5,": f"rate={0.5 + number % 40 / 200:g},",
        "test_size=0.2, random_state=42": f"test_size=0.2, random_state={number}",
    }.items():
        notebook = edited(notebook, old, new)
    return notebook


def flawed(number: int) -> tuple[Notebook, set[str]]:
    """One slip, or for every third student two, with the exercises that should lose points."""
    slips = list(SLIPS.values())
    notebook, exercises = correct(number), set()
    for position in (number, number + 3) if number % 3 == 2 else (number,):
        exercise, right, wrong = slips[position % len(slips)]
        notebook = edited(notebook, right, wrong)
        exercises.add(exercise)
    return notebook, exercises

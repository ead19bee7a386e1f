import numpy as np

from grader import Exercise, expect

TABLES = [np.random.default_rng(n).normal(size=(n + 1, n)).round(1) for n in (2, 3, 4)]

exercise = Exercise("all", "Three functions", ["sigmoid(z)", "predict(X, w, b)", "centre(X)"])


@exercise.check("sigmoid", points=1, examples=[{"z": X} for X in TABLES])
def sigmoid(student, oracle, z):
    """Squashes each number."""
    expect.close(student(z), oracle.sigmoid(z))


@exercise.check("predict", points=1, examples=[{"X": X, "w": X[0], "b": 0.5} for X in TABLES])
def predict(student, oracle, X, w, b):
    """Gives a probability for each row."""
    expect.close(student(X, w, b), oracle.predict(X, w, b))


@exercise.check("centre", points=1, examples=[{"X": X} for X in TABLES])
def centre(student, oracle, X):
    """Subtracts the mean of each column."""
    expect.close(student(X), oracle.centre(X))


exercises = [exercise]

import numpy as np
from hypothesis import strategies as st

from grader import Exercise, expect, generators, sizes

arrays = st.builds(
    lambda rng, shape: {"v": rng.uniform(1, 5, shape).round(1)}, generators(), sizes(1) | sizes(2)
)
tables = st.builds(
    lambda rng, shape: {"X": rng.uniform(1, 5, shape).round(1), "shift": rng.integers(1, 9) / 4},
    generators(),
    sizes(2),
)

scale = Exercise("scale", "Scaling", ["normalise(v)"])
weigh = Exercise("weigh", "Weighing", ["shares(v)"])
table = Exercise("table", "Tables", ["moments(X, shift)", "design(X, shift)"])
total = Exercise("total", "Summary", ["summary(X, shift)"])


@scale.check("normalise", points=4, given=arrays)
def values(student, oracle, v):
    """Each row sums to 1"""
    expect.close(student(v), oracle.normalise(v))


@weigh.check("shares", points=2, given=arrays)
def moderate(student, oracle, v):
    """Right on moderate input"""
    expect.close(student(v), oracle.shares(v))


@weigh.check("shares", points=2, examples=[{"v": np.array([0.0, 1000.0])}])
def large(student, oracle, v):
    """Right on large input"""
    expect.close(student(v), oracle.shares(v))


@table.check("moments", points=4, given=tables)
def means(student, oracle, X, shift):
    """The column means and the mean square"""
    expect.close(student(X, shift), oracle.moments(X, shift))


@table.check("design", points=4, given=tables)
def columns(student, oracle, X, shift):
    """The three columns"""
    expect.close(student(X, shift), oracle.design(X, shift=shift))


@total.check("summary", points=4, given=tables)
def variance(student, oracle, X, shift):
    """The mean variance of the columns"""
    expect.close(student(X, shift), oracle.summary(X, shift))


@total.check("summary", points=1, given=tables, hidden=True)
def secret_invariance(student, oracle, X, shift):
    """The shift cancels"""
    expect.close(student(X, shift + 123.25), oracle.summary(X, shift), atol=1e-6)


exercises = [scale, weigh, table, total]

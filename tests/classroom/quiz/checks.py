import numpy as np

from grader import Derivation, Exercise, expect, generators

vectors = {"x": generators().map(lambda random: random.uniform(2, 9, size=5).round(1))}

centring = Exercise("centre", "Centring", ["centre(x)"])
length = Exercise("norm", "Length", ["norm(x)"])
proof = Exercise("proof", "The derivative of softplus")


@centring.check("centre", points=4, given=vectors, cases=3)
def values(student, oracle, x):
    """Subtracts the mean."""
    expect.close(student(x), oracle.centre(x))


@length.check("norm", points=3, given=vectors, cases=3)
def euclidean(student, oracle, x):
    """Gives the Euclidean length."""
    expect.close(student(x), oracle.norm(x))


@length.check("norm", points=1, examples=[{"x": np.zeros(3)}])
def zero(student, oracle, x):
    """The zero vector has length 0."""
    expect.close(student(x), 0.0)


proof.derivation(
    Derivation(
        symbols={"x": (1, 3)},
        definitions=["f(x) = log(1 + e^x)"],
        start="f'(x)",
        goal="1 / (1 + e^(-x))",
        work=["e^x"],
    ),
    points=2,
    title="Every step holds",
)

exercises = [centring, length, proof]

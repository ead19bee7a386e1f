import numpy as np

from grader import Exercise, Function, expect

from .strategies import curves, one_sided_curves, plotted_curves

loss_curves = Exercise(
    "loss-curves",
    "Squared error against cross-entropy",
    ["loss_curves(x, y, ws)", Function("plot_loss_curves(x, y)", draws=True)],
)

SMALL = {"x": np.array([1.0, -0.5, 1.5]), "y": np.array([1, 0, 0]), "ws": np.array([-1.0, 2.0])}
PLOTS = {"given": plotted_curves, "cases": 2}
WS = np.linspace(-10, 10, 401)


@loss_curves.check("loss_curves", points=4, examples=[SMALL], given=curves, cases=12)
def values(student, oracle, x, y, ws):
    """The result is (MSE, cross-entropy), each with one value for every w"""
    expect.close(student(x, y, ws), oracle.loss_curves(x, y, ws), rtol=1e-3, atol=1e-3)


@loss_curves.check("loss_curves", points=2, given=one_sided_curves, cases=10)
def convexity(student, oracle, x, y, ws):
    """Cross-entropy is convex in w, and MSE is not"""
    mse, ce = student(x, y, ws)
    expect.that(np.diff(ce, 2) > 1e-4, "The cross-entropy should bend upwards.", actual=ce)
    bends = np.diff(mse, 2)
    message = "On this data the MSE should bend downwards in one place and upwards in another."
    expect.that(bends.min() < -1e-4 and bends.max() > 1e-4, message, actual=mse)


@loss_curves.check("plot_loss_curves", points=2, **PLOTS)
def plot_mse(student, oracle, x, y):
    """The figure shows the MSE for w from -10 to 10"""
    mse, _ = oracle.loss_curves(x, y, WS)
    message = "No curve in the figure is the MSE for w from -10 to 10."
    expect.that(_graphs(student(x, y), mse), message)


@loss_curves.check("plot_loss_curves", points=2, **PLOTS)
def plot_cross_entropy(student, oracle, x, y):
    """The figure shows the cross-entropy for w from -10 to 10"""
    _, ce = oracle.loss_curves(x, y, WS)
    message = "No curve in the figure is the cross-entropy for w from -10 to 10."
    expect.that(_graphs(student(x, y), ce), message)


def _graphs(figure, losses):
    """Does a line or a row of dots lie on the loss throughout? range(-10, 10) is far enough."""
    for drawn in (*figure.curves, *figure.groups):
        w, height = drawn[np.abs(drawn[:, 0]) <= 10.001].T
        spans = len(w) >= 10 and w.min() <= -9 and w.max() >= 9
        if spans and np.allclose(height, np.interp(w, WS, losses), rtol=0.005, atol=0.005):
            return True
    return False

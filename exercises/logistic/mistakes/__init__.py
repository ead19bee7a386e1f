"""Wrong answers that students give. Each must be caught, and is named when an answer matches it."""

from . import (  # noqa: F401
    cross_entropy,
    gradient,
    loss_curves,
    plots,
    prediction,
    sigmoid,
    sigmoid_derivative,
    softmax,
    softmax_gradient,
    softmax_loss,
    training,
)

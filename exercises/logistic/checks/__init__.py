"""The exercises, in the order of the handout."""

from .cross_entropy import cross_entropy
from .logistic_regression import logistic_regression
from .loss_curves import loss_curves
from .proofs import gradient_proof, sigmoid_proof
from .sigmoid import sigmoid
from .softmax import softmax
from .softmax_regression import softmax_regression

exercises = [
    sigmoid,
    sigmoid_proof,
    cross_entropy,
    gradient_proof,
    logistic_regression,
    loss_curves,
    softmax,
    softmax_regression,
]

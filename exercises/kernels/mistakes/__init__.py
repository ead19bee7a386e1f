"""Wrong answers that students give. Each must be caught, and is named when an answer matches it."""

from . import classifiers, cover, features, gram_matrices, plots  # noqa: F401

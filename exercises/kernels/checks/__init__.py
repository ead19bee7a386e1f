"""The exercises, in the order of the handout."""

from .cover import cover
from .feature_map import feature_map
from .gram_matrices import gram_matrices
from .kernel_method import kernel_method
from .lift import lift

exercises = [lift, feature_map, cover, gram_matrices, kernel_method]

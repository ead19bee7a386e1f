import numpy as np


def centre(x):
    return x - x.mean()


def norm(x):
    return float(np.sqrt((x**2).sum()))

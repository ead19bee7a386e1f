"""Other names, extra parameters, float32, clipping at ±500, and minibatches from random starts."""

import matplotlib.pyplot as plt
import numpy as np

sigmoid_proof = (
    r"$$g'(z) = \frac{e^{-z}}{(1+e^{-z})^2} = g(z) \frac{e^{-z}}{1+e^{-z}} = g(z)(1-g(z))$$"
)
gradient_proof = r"""
$$\frac{\partial L}{\partial w_j} = \left(\frac{1-y}{1-f} - \frac{y}{f}\right) f(1-f) x_j
= \frac{f-y}{f(1-f)} \cdot f(1-f) \cdot x_j = (f-y) x_j$$
"""


def sigmoid(t, limit=500):
    return (1 / (1 + np.exp(-np.clip(t, -limit, limit)))).astype(np.float32)


def sigmoid_derivative(t):
    return sigmoid(t) - sigmoid(t) ** 2


def cross_entropy(data, target, weights, bias, eps=1e-7):
    p = np.clip(sigmoid(data.dot(weights) + bias), eps, 1 - eps)
    return float(-np.mean(target * np.log(p) + (1 - target) * np.log(1 - p)))


def cross_entropy_gradient(data, target, weights, bias):
    residual = sigmoid(data.dot(weights) + bias) - target
    return residual.dot(data) / target.size, residual.mean()


def train(gradient, data, target, weights, bias, epochs=60, batch=32, rate=0.03, momentum=0.9):
    weight_speed = bias_speed = 0
    for epoch in range(epochs):
        for rows in np.array_split(np.random.permutation(len(data)), len(data) // batch):
            d_weights, d_bias = gradient(data[rows], target[rows], weights, bias)
            weight_speed = momentum * weight_speed - rate * d_weights
            bias_speed = momentum * bias_speed - rate * d_bias
            weights, bias = weights + weight_speed, bias + bias_speed
        print("epoch", epoch, weights, bias)
    return weights, bias


def fit_logistic(data, target, **settings):
    start = np.random.randn(data.shape[1]), np.random.randn()
    return train(cross_entropy_gradient, data, target, *start, **settings)


def predict_logistic(data, weights, bias, threshold=0.5):
    return np.where(sigmoid(data.dot(weights) + bias) < threshold, 0, 1).reshape(-1, 1)


def decision_boundary(weights, bias, xs):
    return -(weights[0] * xs + bias) / (weights[1] + 1e-8)


def plot_decision_boundary(data, target, weights, bias, step=0.04):
    low, high = data.min(axis=0) - 0.5, data.max(axis=0) + 0.5
    xx, yy = np.meshgrid(np.arange(low[0], high[0], step), np.arange(low[1], high[1], step))
    regions = predict_logistic(np.c_[xx.ravel(), yy.ravel()], weights, bias).reshape(xx.shape)
    plt.pcolormesh(xx, yy, regions, cmap="Paired")
    for label, marker in enumerate("s^"):
        plt.scatter(*data[target == label].T, marker=marker, color="black")
    plt.show()


def loss_curves(feature, target, weights):
    pairs = [
        (
            np.mean((sigmoid(w * feature) - target) ** 2),
            cross_entropy(feature[:, None], target, np.array([w]), 0.0),
        )
        for w in weights
    ]
    return tuple(zip(*pairs, strict=True))


def plot_loss_curves(feature, target, points=81):
    weights = np.linspace(-10, 10, points)
    for losses in loss_curves(feature, target, weights):
        plt.scatter(weights, losses, s=4)
        plt.savefig("curve.pdf")
        plt.clf()


def naive_softmax(scores):
    return np.exp(scores) / (np.exp(scores).sum() + 1e-12)


def softmax(scores):
    shifted = np.array(scores, dtype=float)
    shifted -= shifted.max(axis=-1, keepdims=True)
    powers = np.exp(np.clip(shifted, -500, 500))
    return powers / (powers.sum(axis=-1, keepdims=True) + 1e-8)


def softmax_loss(data, target, weights, bias):
    p = softmax(data.dot(weights.T) + bias)
    return -np.log(np.take_along_axis(p, target[:, None], axis=1) + 1e-9).mean(axis=0)


def softmax_gradient(data, target, weights, bias):
    residual = softmax(data.dot(weights.T) + bias)
    residual[np.arange(target.size), target] -= 1
    return residual.T.dot(data) / target.size, residual.mean(axis=0)


def fit_softmax(data, target, classes=None):
    classes = classes or len(set(target))
    start = np.random.randn(classes, data.shape[1]), np.random.randn(classes)
    return train(softmax_gradient, data, target, *start)


def predict_softmax(data, weights, bias):
    return softmax(data.dot(weights.T) + bias).argmax(1).tolist()

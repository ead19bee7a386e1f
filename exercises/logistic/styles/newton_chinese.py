"""The tanh form, einsum and Newton's method, with proofs and progress messages in Chinese."""

import matplotlib.pyplot as plt
import numpy as np

sigmoid_proof = """
由链式法则：
g'(z) = e^(-z)/（1+e^(-z)）²
      = [1/（1+e^(-z)）]·[1 - 1/（1+e^(-z)）]   ← 拆成两项之积
      = g(z)（1-g(z)）
证毕。
"""

gradient_proof = """
∂J/∂w_j = -(1/m) Σ [y_i/f(x_i) - (1-y_i)/(1-f(x_i))]·f(x_i)(1-f(x_i))·x_i_j   ← g' = g(1-g)
        = -(1/m) Σ [y_i(1-f(x_i)) - (1-y_i)f(x_i)]·x_i_j
        = (1/m) Σ (f(x_i) - y_i)·x_i_j
矩阵形式：∂J/∂w = (1/m) Xᵀ(f(X) - y)
"""


def sigmoid(z):
    return 0.5 + 0.5 * np.tanh(z / 2)


def sigmoid_derivative(z):
    return (1 - np.tanh(z / 2) ** 2) / 4


def cross_entropy(X, y, w, b):
    f = sigmoid(np.einsum("ij,j", X, w) + b)
    return -(y @ np.log(f + 1e-8) + (1 - y) @ np.log(1 - f + 1e-8)) / len(y)


def cross_entropy_gradient(X, y, w, b):
    误差 = sigmoid(np.einsum("ij,j", X, w) + b) - y
    return [np.einsum("i,ij", 误差, X) / len(y), 误差.mean()]


def fit_logistic(X, y, 最大轮数=50):
    A = np.c_[X, np.ones(len(X))]
    θ = np.zeros(A.shape[1])
    for 轮 in range(最大轮数):
        梯度 = np.append(*cross_entropy_gradient(X, y, θ[:-1], θ[-1]))
        H = np.einsum("i,ij,ik", sigmoid_derivative(A @ θ), A, A) / len(y)
        θ -= np.linalg.solve(H + 1e-6 * np.eye(len(θ)), 梯度)
        print(f"第 {轮 + 1} 轮，损失 {cross_entropy(X, y, θ[:-1], θ[-1]):.6f}")
        if np.abs(梯度).max() < 1e-7:
            break
    return θ[:-1], θ[-1:]


def predict_logistic(X, w, b):
    return np.heaviside(X @ w + b, 1)


def decision_boundary(w, b, x1):
    return -w[0] / w[1] * x1 - b / w[1]


def plot_decision_boundary(X, y, w, b):
    # 从直线上离原点最近的点出发，沿直线方向画，竖直的边界也能画出来。
    垂足 = -b * w / (w @ w)
    方向 = np.array([-w[1], w[0]]) / np.linalg.norm(w)
    端点 = 垂足 + np.outer([-2, 2], 方向) * np.abs(X).max()
    plt.scatter(X[:, 0], X[:, 1], color=np.where(y == 1, "red", "blue"))
    plt.plot(端点[:, 0], 端点[:, 1], "g--")
    plt.xlim(X[:, 0].min() - 1, X[:, 0].max() + 1)
    plt.ylim(X[:, 1].min() - 1, X[:, 1].max() + 1)
    plt.show()
    plt.close("all")


def loss_curves(x, y, ws):
    F = sigmoid(np.einsum("k,i->ki", ws, x))
    交叉熵 = -y * np.log(F + 1e-8) - (1 - y) * np.log(1 - F + 1e-8)
    return np.stack([(F - y) ** 2, 交叉熵]).mean(axis=2)


def plot_loss_curves(x, y):
    ws = np.linspace(-10, 10, 500)
    for 名称, 曲线 in zip(["MSE", "CE"], loss_curves(x, y, ws), strict=False):
        plt.figure()
        plt.plot(ws, 曲线)
        plt.title(名称)
        plt.show()
        plt.close()


def naive_softmax(z):
    return np.e**z / sum(np.e**z)


def stable_softmax(z):
    return np.apply_along_axis(lambda 行: naive_softmax(行 - 行.max()), -1, z)


def 对数概率(X, W, b):
    Z = np.einsum("ij,kj->ik", X, W) + b
    return Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)


def softmax_loss(X, y, W, b):
    return -对数概率(X, W, b)[range(len(y)), y].mean()


def softmax_gradient(X, y, W, b):
    误差 = np.exp(对数概率(X, W, b)) - np.identity(len(W))[y]
    return [np.einsum("ik,ij->kj", 误差, X) / len(y), 误差.mean(axis=0)]


def fit_softmax(X, y, 最大轮数=50):
    A = np.c_[X, np.ones(len(X))]
    K = y.max() + 1
    Θ = np.zeros((K, A.shape[1]))
    for _ in range(最大轮数):
        损失 = softmax_loss(A, y, Θ, 0)
        梯度 = softmax_gradient(A, y, Θ, 0)[0].ravel()
        if np.abs(梯度).max() < 1e-6:
            break
        P = np.exp(对数概率(A, Θ, 0))
        C = P[:, :, None] * (np.identity(K) - P[:, None, :])
        H = np.einsum("ikl,ia,ib->kalb", C, A, A).reshape(Θ.size, -1) / len(y)
        步 = np.linalg.solve(H + 1e-6 * np.eye(Θ.size), 梯度).reshape(Θ.shape)
        while softmax_loss(A, y, Θ - 步, 0) > 损失:
            步 /= 2
        Θ -= 步
    return Θ[:, :-1], Θ[:, -1]


def predict_softmax(X, W, b):
    return np.argsort(-对数概率(X, W, b), axis=1, kind="stable")[:, 0]

"""Chinese names, einsum, Newton's method, a circle drawn in two halves and a dual SVM."""

import math

import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize


def lift(样本):
    return np.array([*样本.T, np.einsum("ij,ij->i", 样本, 样本)]).T


def fit_circle(样本, 标签, 轮数=20):
    A = np.insert(lift(样本), 0, 1, axis=1)
    θ = np.zeros(4)
    for 轮 in range(轮数):
        f = 0.5 + 0.5 * np.tanh(A @ θ / 2)
        梯度 = np.einsum("i,ij", f - 标签, A) + 0.01 * θ
        θ -= np.linalg.solve(np.einsum("i,ij,ik", f * (1 - f), A, A) + 0.01 * np.eye(4), 梯度)
        print(f"第 {轮 + 1} 轮，梯度范数 {np.linalg.norm(梯度):.2e}")
    return θ[None, :]


def plot_circle_boundary(样本, 标签, θ):
    常数, 系数1, 系数2, _ = np.ravel(θ) / np.ravel(θ)[3]
    a, b = -系数1 / 2, -系数2 / 2
    半径 = math.sqrt(a**2 + b**2 - 常数)
    横坐标 = np.linspace(a - 半径, a + 半径, 400)
    半弦 = np.sqrt(np.maximum(半径**2 - (横坐标 - a) ** 2, 0))
    for 类别 in np.unique(标签):
        plt.scatter(*样本[标签 == 类别].T, s=12)
    plt.plot(横坐标, b + 半弦, "k")
    plt.plot(横坐标, b - 半弦, "k")
    plt.plot(a, b, "k+")
    plt.axis("equal")
    plt.show()
    plt.close()


def square_features(样本):
    甲, 乙 = (np.vander(列, 3, increasing=True) for 列 in 样本.T)
    乘积 = np.einsum("ip,iq->ipq", 甲, 乙)
    return 乘积[:, [0, 1, 0, 1, 2, 0, 2, 1, 2], [0, 0, 1, 1, 0, 2, 1, 2, 2]]


def cover_probability(点数, 维数):
    if 点数 <= 维数:
        return 1
    公共项 = math.lgamma(点数) - (点数 - 1) * math.log(2)
    各项 = (math.exp(公共项 - math.lgamma(k + 1) - math.lgamma(点数 - k)) for k in range(维数))
    return min(1.0, math.fsum(各项))


def is_separable(样本, 标签):
    # 带符号样本的凸包不含原点，当且仅当存在过原点的分离超平面。
    A = np.vstack([np.einsum("ij,i->ji", 样本, 2 * 标签 - 1), np.ones(len(标签))])
    结果 = optimize.linprog(np.zeros(len(标签)), A_eq=A, b_eq=np.eye(len(A))[-1])
    return 结果.status == 2


def polynomial_kernel(样本, 次数):
    return np.einsum("ik,jk->ij", 样本, 样本) ** 次数


def 交叉核(甲, 乙, 方差):
    差 = 甲[:, None] - 乙[None]
    return np.exp(-np.einsum("ijk,k,ijk->ij", 差, 1 / 方差, 差) / 2)


def gaussian_kernel(样本, 方差):
    return 交叉核(样本, 样本, 方差)


def kernel_classify(训练集, 标签, 测试集, 方差, C=1.0):
    符号 = 2.0 * 标签 - 1
    Q = np.outer(符号, 符号) * (gaussian_kernel(训练集, 方差) + 1)

    def 对偶目标(α):
        Qα = Q @ α
        return α @ Qα / 2 - α.sum(), Qα - 1

    范围 = [(0, C)] * len(标签)
    α = optimize.minimize(对偶目标, np.zeros(len(标签)), jac=True, bounds=范围).x
    return np.where((交叉核(测试集, 训练集, 方差) + 1) @ (α * 符号) >= 0, 1, 0)

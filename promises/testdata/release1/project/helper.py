import numpy as np


def nearest(Y, fitted):
    distances = ((Y[:, None] - fitted[None]) ** 2).sum(axis=2)
    permutation = np.empty(len(Y), int)
    for i in range(len(Y)):
        permutation[i] = distances[i].argmin()
        distances[:, permutation[i]] = np.inf
    return permutation

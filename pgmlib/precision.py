"""Partial correlation, read from the precision matrix."""

import numpy as np
from numpy.typing import ArrayLike

from pgmlib.arrays import Array, read_only
from pgmlib.checks import finite


def partial_correlation(covariance: ArrayLike) -> Array:
    """The matrix R: R_ij = -Theta_ij / sqrt(Theta_ii Theta_jj) with Theta = Sigma^-1, and R_ii = 1."""
    Sigma = finite("covariance", covariance)
    if Sigma.ndim != 2 or Sigma.shape[0] != Sigma.shape[1] or not Sigma.size:
        raise ValueError(f"covariance must be a square matrix, not of shape {Sigma.shape}")
    variances = np.diag(Sigma)
    if variances.min() <= 0:
        i = variances.argmin()
        fault = "singular" if variances[i] == 0 else "not positive definite"
        raise ValueError(f"covariance is {fault}: variable {i} has variance {variances[i]:g}")

    C = _unit_diagonal(Sigma)  # R does not depend on units, so no variable is lost for being in small ones
    if np.abs(C - C.T).max() > 1e-6:
        i, j = np.unravel_index(np.abs(C - C.T).argmax(), C.shape)
        raise ValueError(f"covariance is not symmetric: entries [{i}, {j}] and [{j}, {i}] differ")
    spreads, directions = np.linalg.eigh((C + C.T) / 2)
    rounding = 1e-13 * spreads[-1]
    if spreads[0] < -rounding:
        raise ValueError("covariance is not positive definite: some combination has a negative variance")
    if spreads[0] <= rounding:
        culprits = np.flatnonzero(np.abs(directions[:, 0]) > 1e-6).tolist()
        raise ValueError(f"covariance is singular: variables {culprits} are linearly dependent")

    root = directions / np.sqrt(spreads)
    Theta = root @ root.T
    R = 0 - _unit_diagonal(Theta)
    np.fill_diagonal(R, 1)
    return read_only(R)


def _unit_diagonal(matrix: Array) -> Array:
    scale = np.sqrt(np.diag(matrix))
    return matrix / np.outer(scale, scale)

"""The loops over time of the HMM algorithms, compiled by numba. Their callers check the input.

b[t, j] is p(x_t | z_t = j), up to a factor for each row. The loops write over the tables that they are given,
so that a long sequence needs two [T, M] tables and no more.
"""

import math

import numba
import numpy as np

from pgmlib.values import Array

# Letting sums be reordered lets the processor do several terms at once. Infinities keep their meaning.
fast = numba.njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})
strict = numba.njit(cache=True, error_model="numpy")
inline = numba.njit(inline="always")

# Scaling loses whatever falls below about 1e-300 in one step. If no predicted probability and no r_t is below
# SAFE, that loss is at most 1e-20 of any later prediction, so it cannot matter whatever data follow.
SAFE = 1e-140


@fast
def gaussian_log_densities(x: Array, centres: Array, sigma2: Array, out: Array) -> Array:
    """log N(x_t; mu_i, sigma2_i I) = -(K/2) log(2 pi sigma2_i) - |x_t - mu_i|^2 / (2 sigma2_i)."""
    K, M = centres.shape
    constant, weight = np.empty(M), np.empty(M)
    for i in range(M):
        constant[i], weight[i] = -K / 2 * math.log(2 * math.pi * sigma2[i]), 0.5 / sigma2[i]
    for t in range(len(x)):
        for i in range(M):
            out[t, i] = constant[i] - weight[i] * (x[t, 0] - centres[0, i]) ** 2
        for k in range(1, K):
            for i in range(M):
                out[t, i] -= weight[i] * (x[t, k] - centres[k, i]) ** 2
    return out


@strict
def exponentiate(table: Array) -> float:
    """Turn each row of logarithms into numbers whose largest is 1. Return the log of what was taken out."""
    taken_out = 0.0
    for t in range(len(table)):
        peak = table[t, 0]
        for i in range(table.shape[1]):
            peak = max(peak, table[t, i])
        for i in range(table.shape[1]):
            gap = table[t, i] - peak
            table[t, i] = math.exp(gap) if gap > -700 else 0.0
        taken_out += peak
    return taken_out


@fast
def scaled_forward(pi: Array, A: Array, end: Array, b: Array, alpha: Array, r: Array) -> bool:
    """The handout's steps 1 and 2: fill alpha-hat and r. Return False as soon as scaling is not safe."""
    T, M = b.shape
    predicted = pi.copy()  # p(z_t | x_1..t-1)
    for t in range(T):
        total = 0.0
        for j in range(M):
            total += predicted[j] * b[t, j]
        if not total >= SAFE:
            return False
        r[t] = total
        for j in range(M):
            alpha[t, j] = predicted[j] * b[t, j] / total
            predicted[j] = 0.0
        for i in range(M):
            for j in range(M):
                predicted[j] += alpha[t, i] * A[i, j]
        unsafe = False
        for j in range(M):
            unsafe |= predicted[j] < SAFE
        if unsafe and t < T - 1:
            return False
    return _stopping(alpha[T - 1], end) >= SAFE


@inline
def _stopping(last: Array, end: Array) -> float:
    total = 0.0
    for i in range(len(end)):
        total += last[i] * end[i]
    return total


@fast
def scaled_backward(A: Array, end: Array, b: Array, alpha: Array, r: Array, xi_sum: Array) -> None:
    """The handout's steps 3 to 6: turn alpha-hat into gamma, and add each xi to `xi_sum` (unless empty)."""
    T, M = b.shape
    beta, ahead = np.empty(M), np.empty(M)
    stopping = _stopping(alpha[T - 1], end)
    for j in range(M):
        beta[j] = end[j] / stopping
    for t in range(T - 1, -1, -1):
        for j in range(M):
            alpha[t, j] *= beta[j]
            ahead[j] = b[t, j] * beta[j] / r[t]
        for i in range(M if t else 0):
            total = 0.0
            for j in range(M):
                total += A[i, j] * ahead[j]
            beta[i] = total
        for i in range(len(xi_sum) if t else 0):
            for j in range(M):
                xi_sum[i, j] += alpha[t - 1, i] * A[i, j] * ahead[j]


@strict
def scaled_passes(
    pi: Array, A: Array, end: Array, b: Array, starts: Array, gamma: Array, xi_sum: Array
) -> float:
    """Both passes over each sequence. Return the sum of log r_t, or NaN if scaling is not safe."""
    log_likelihood, r = 0.0, np.empty(len(b))
    for n in range(len(starts) - 1):
        first, stop = starts[n], starts[n + 1]
        if not scaled_forward(pi, A, end, b[first:stop], gamma[first:stop], r[first:stop]):
            return math.nan
        log_likelihood += math.log(_stopping(gamma[stop - 1], end))
        for t in range(first, stop):
            log_likelihood += math.log(r[t])
        scaled_backward(A, end, b[first:stop], gamma[first:stop], r[first:stop], xi_sum)
    return log_likelihood


@inline
def _observe(predicted: Array, table: Array, t: int) -> float:
    """Add the log prediction to row t of log b, and shift the row so that its best is 0. Return the shift.

    The two terms are shifted apart, or a far outlier's huge log density would swallow the prediction.
    """
    best, peak = 0, -math.inf
    for j in range(len(predicted)):
        if predicted[j] + table[t, j] > peak:
            best, peak = j, predicted[j] + table[t, j]
    best_prediction, best_fit = predicted[best], table[t, best]
    for j in range(len(predicted)):
        table[t, j] = (predicted[j] - best_prediction) + (table[t, j] - best_fit)
    return peak


@inline
def _arrivals(log_alpha: Array, t: int, log_into: Array, j: int, share: Array) -> tuple[float, float]:
    """alpha_t(i) into(i, j) for each i, as share[i] x exp(peak). Return the peak and the shares' sum."""
    peak, total = -math.inf, 0.0
    for i in range(len(share)):
        peak = max(peak, log_alpha[t, i] + log_into[i, j])
    for i in range(len(share)):
        gap = log_alpha[t, i] + log_into[i, j] - peak
        share[i] = 1.0 if gap == 0 else math.exp(gap) if gap > -745 else 0.0
        total += share[i]
    return peak, total


@strict
def log_passes(
    log_pi: Array, log_A: Array, log_end: Array, table: Array, gamma: Array, xi_sum: Array
) -> float:
    """The route that cannot underflow. Turn log b into log alpha, fill gamma, and return log p(x).

    Going back, xi_t(i, j) = gamma_t+1(j) p(z_t = i | z_t+1 = j, x_1..t), and gamma_t is its sum over j. These
    are probabilities, so they need no logarithms.
    """
    T, M = table.shape
    predicted, share = log_pi.copy(), np.empty(M)
    log_likelihood = 0.0
    for t in range(T):
        log_likelihood += _observe(predicted, table, t)
        if log_likelihood == -math.inf:
            return log_likelihood
        for j in range(M):
            peak, total = _arrivals(table, t, log_A, j, share)
            predicted[j] = peak + math.log(total) if total > 1 else peak
    peak, total = _arrivals(table, T - 1, log_end.reshape(M, 1), 0, share)
    log_likelihood += peak + math.log(total)
    for i in range(M):
        gamma[T - 1, i] = share[i] / total
    for t in range(T - 2, -1, -1):
        gamma[t] = 0.0
        for j in range(M):
            if gamma[t + 1, j] > 0:
                _, total = _arrivals(table, t, log_A, j, share)
                for i in range(M):
                    xi = gamma[t + 1, j] * share[i] / total
                    gamma[t, i] += xi
                    if len(xi_sum):
                        xi_sum[i, j] += xi
    return log_likelihood


@strict
def best_path(log_pi: Array, log_A: Array, log_end: Array, table: Array, path: Array) -> float:
    """Viterbi: the forward pass with a maximum for the sum, then back-tracking. Return log p(x, path)."""
    T, M = table.shape
    predicted = log_pi.copy()
    log_probability = 0.0
    for t in range(T):
        log_probability += _observe(predicted, table, t)
        if log_probability == -math.inf:
            return log_probability
        for j in range(M):
            predicted[j] = table[t, 0] + log_A[0, j]
        for i in range(1, M):
            here = table[t, i]
            for j in range(M):
                predicted[j] = max(predicted[j], here + log_A[i, j])
    for t in range(T - 1, -1, -1):
        best, peak = 0, -math.inf
        for i in range(M):
            score = table[t, i] + (log_end[i] if t == T - 1 else log_A[i, path[t + 1]])
            if score > peak:
                best, peak = i, score
        path[t] = best
        if t == T - 1:
            log_probability += peak
    return log_probability


@fast
def gaussian_moments(x: Array, gamma: Array, old: Array, old_sigma2: Array) -> tuple[Array, Array]:
    """Question 4.2: the weighted means, and then the weighted variances about those new means.

    Both sums are of differences, never of x or x^2 themselves, so data far from 0 lose no digits.
    """
    K, M = old.shape
    weight, shift, spread = np.zeros(M), np.zeros((K, M)), np.zeros(M)
    for t in range(len(x)):
        for i in range(M):
            weight[i] += gamma[t, i]
        for k in range(K):
            for i in range(M):
                shift[k, i] += gamma[t, i] * (x[t, k] - old[k, i])
    centres = old.copy()
    for k in range(K):
        for i in range(M):
            centres[k, i] += shift[k, i] / weight[i] if weight[i] > 1e-250 else 0.0
    for t in range(len(x)):
        for k in range(K):
            for i in range(M):
                spread[i] += gamma[t, i] * (x[t, k] - centres[k, i]) ** 2
    for i in range(M):
        spread[i] = spread[i] / (K * weight[i]) if weight[i] > 1e-250 else old_sigma2[i]
    return centres, spread


@fast
def symbol_counts(x: Array, gamma: Array, symbols: int) -> Array:
    """The expected number of times that each state emits each symbol, [symbols, M]."""
    counts = np.zeros((symbols, gamma.shape[1]))
    for t in range(len(x)):
        for i in range(gamma.shape[1]):
            counts[x[t], i] += gamma[t, i]
    return counts

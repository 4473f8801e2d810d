"""The loops over time of the HMM algorithms, compiled by numba. Their callers check the input.

b[t, j] is p(x_t | z_t = j), up to a factor for each row. The loops write over the tables that they are given,
so that a long sequence needs two [T, M] tables and no more.
"""

import math

import numba
import numpy as np

from pgmlib.arrays import Array

# Letting sums be reordered lets the processor do several terms at once. Infinities keep their meaning.
fast = numba.njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})
strict = numba.njit(cache=True, error_model="numpy")
inline = numba.njit(inline="always")

# Scaling loses whatever falls below about 1e-300 in one step. If no predicted probability and no r_t is below
# SAFE, that loss is at most 1e-20 of any later prediction, so it cannot matter whatever data follow.
SAFE = 1e-140


@fast
def gaussian_log_densities(x: Array, centres: Array, sigma2: Array, out: Array) -> None:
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


@strict
def exponentiate(table: Array) -> float:
    """Turn each row of logarithms into numbers whose largest is 1/2. Return the log of what was taken out.

    (Powers of 2 are quicker than powers of e, and the power 0 is a slow special case.)
    """
    taken_out = len(table) * math.log(2)
    for t in range(len(table)):
        peak = table[t, 0]
        for i in range(1, table.shape[1]):
            peak = table[t, i] if table[t, i] > peak else peak
        for i in range(table.shape[1]):
            table[t, i] = (table[t, i] - peak) * (1 / math.log(2)) - 1
        taken_out += peak
    entries = table.ravel()
    for n in range(len(entries)):
        entries[n] = np.exp2(entries[n]) if entries[n] > -1000 else 0.0
    return taken_out


@fast
def scaled_forward(pi: Array, into: Array, end: Array, b: Array, alpha: Array, r: Array) -> float:
    """The handout's steps 1 and 2: fill alpha-hat and r. `into` is A transposed, so that sums run along rows.

    Return the weight of stopping after the last step; or 0, as soon as scaling is not safe.
    """
    T, M = b.shape
    predicted = pi.copy()  # p(z_t | x_1..t-1)
    for t in range(T):
        total = 0.0
        for j in range(M):
            alpha[t, j] = predicted[j] * b[t, j]
            total += alpha[t, j]
        r[t] = total
        unsafe = False
        for j in range(M):
            arriving = 0.0
            for i in range(M):
                arriving += alpha[t, i] * into[j, i]
            predicted[j] = arriving / total
            unsafe |= predicted[j] < SAFE
        for j in range(M):
            alpha[t, j] /= total
        if not total >= SAFE or (unsafe and t < T - 1):
            return 0.0
    stopping = 0.0
    for i in range(M):
        stopping += alpha[T - 1, i] * end[i]
    return stopping


@fast
def scaled_backward(A: Array, beta: Array, b: Array, alpha: Array, r: Array, xi_sum: Array) -> None:
    """The handout's steps 4 to 6, from the last beta-hat: turn alpha-hat into gamma, and add up the xi."""
    T, M = b.shape
    ahead = np.empty(M)
    for j in range(M):
        alpha[T - 1, j] *= beta[j]
    for t in range(T - 1, 0, -1):
        for j in range(M):
            ahead[j] = b[t, j] * beta[j] / r[t]
        for i in range(M):
            before, total = alpha[t - 1, i], 0.0
            for j in range(M):
                onward = A[i, j] * ahead[j]
                total += onward
                xi_sum[i, j] += before * onward
            beta[i] = total
            alpha[t - 1, i] = before * total


@strict
def scaled_passes(
    pi: Array, A: Array, end: Array, b: Array, starts: Array, gamma: Array, xi_sum: Array
) -> float:
    """Both passes over each sequence. Return the sum of log r_t, or NaN if scaling is not safe."""
    log_likelihood, r, into = 0.0, np.empty(len(b)), A.T.copy()
    for n in range(len(starts) - 1):
        steps = slice(starts[n], starts[n + 1])
        stopping = scaled_forward(pi, into, end, b[steps], gamma[steps], r[steps])
        if stopping < SAFE:
            return math.nan
        scaled_backward(A, end / stopping, b[steps], gamma[steps], r[steps], xi_sum)
        product = stopping
        for r_t in r[steps]:
            product *= r_t
            if product < SAFE:  # take a logarithm only now and then, before the product can underflow
                log_likelihood, product = log_likelihood + math.log(product), 1.0
        log_likelihood += math.log(product)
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
                score = here + log_A[i, j]
                predicted[j] = score if score > predicted[j] else predicted[j]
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
    """Question 4.2: each state's weighted mean, and then its weighted variance about that new mean.

    Both sums are of differences, never of x or x^2 themselves, so data far from 0 lose no digits.
    """
    (T, K), columns = x.shape, x.T.copy()
    centres, sigma2, weights = old.copy(), old_sigma2.copy(), np.empty(T)
    for i in range(len(sigma2)):
        visits = spread = 0.0
        for t in range(T):
            weights[t] = gamma[t, i]
            visits += weights[t]
        if visits > 1e-250:
            for k in range(K):
                shift = 0.0
                for t in range(T):
                    shift += weights[t] * (columns[k, t] - old[k, i])
                centres[k, i] = mean = old[k, i] + shift / visits
                for t in range(T):
                    spread += weights[t] * (columns[k, t] - mean) ** 2
            sigma2[i] = spread / (K * visits)
    return centres, sigma2


@fast
def symbol_counts(x: Array, gamma: Array, symbols: int) -> Array:
    """The expected number of times that each state emits each symbol, [symbols, M]."""
    counts = np.zeros((symbols, gamma.shape[1]))
    for t in range(len(x)):
        for i in range(gamma.shape[1]):
            counts[x[t], i] += gamma[t, i]
    return counts

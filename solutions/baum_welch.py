"""Question 4.5: Baum-Welch for a hidden Markov model with isotropic Gaussian emissions.

The interface is that of Homework 1 of CMU 10-708 (Spring 2020). There are N sequences of T steps,
M hidden states, and K numbers in each observation. Run this file to fit a toy problem.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def e_step(
    X: Array, pi: Array, A: Array, mu: Array, sigma2: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """Infer the hidden states of every sequence, with the scaled messages of question 4.4.

    Array indices start at 0. The arguments are left unchanged.

    Args:
        X: [N, T, K], the observations.
        pi: [M], the distribution of the first state.
        A: [M, M], where A[i, j] is the probability of moving from state i to state j.
        mu: [M, K], the mean of each state's Gaussian.
        sigma2: [M], the variance (not the standard deviation) of each state's Gaussian.

    Returns:
        alpha: [N, T, M], the scaled forward messages.
        alpha_sum: [N, T], the normalisers r_t themselves (not their logarithms or reciprocals).
        beta: [N, T, M], the scaled backward messages.
        gamma: [N, T, M], where gamma[n, t, i] is the posterior probability of state i at time t.
        xi: [N, T-1, M, M], where xi[n, t, i, j] is that of state i at time t and state j at time t+1.
    """
    N, T, K = X.shape
    M = len(pi)

    # emission[n, t, i] is the density of N(mu_i, sigma2_i I) at X[n, t].
    squared_distance = ((X[:, :, None, :] - mu) ** 2).sum(axis=3)
    emission = np.exp(-squared_distance / (2 * sigma2)) / (2 * np.pi * sigma2) ** (K / 2)

    alpha = np.zeros((N, T, M))
    alpha_sum = np.zeros((N, T))
    beta = np.zeros((N, T, M))
    xi = np.zeros((N, T - 1, M, M))

    # Step 1: the first forward message.
    alpha_tilde = pi * emission[:, 0]
    alpha_sum[:, 0] = alpha_tilde.sum(axis=1)
    alpha[:, 0] = alpha_tilde / alpha_sum[:, 0, None]

    # Step 2: the other forward messages. The sum runs over the earlier state, the row of A.
    for t in range(1, T):
        alpha_tilde = emission[:, t] * (alpha[:, t - 1] @ A)
        alpha_sum[:, t] = alpha_tilde.sum(axis=1)
        alpha[:, t] = alpha_tilde / alpha_sum[:, t, None]

    # Step 3: the last backward message.
    beta[:, T - 1] = 1

    # Step 4: the other backward messages. The sum runs over the later state, the column of A.
    for t in range(T - 1, 0, -1):
        beta[:, t - 1] = (emission[:, t] * beta[:, t]) @ A.T / alpha_sum[:, t, None]

    # Step 5: the marginals of single states.
    gamma = alpha * beta

    # Step 6: the marginals of neighbouring pairs.
    for t in range(1, T):
        later = emission[:, t] * beta[:, t] / alpha_sum[:, t, None]
        xi[:, t - 1] = alpha[:, t - 1, :, None] * A * later[:, None, :]

    return alpha, alpha_sum, beta, gamma, xi


def m_step(X: Array, gamma: Array, xi: Array) -> tuple[Array, Array, Array, Array]:
    """Estimate one set of parameters from all the sequences, with the updates of question 4.2.

    The arguments are left unchanged.

    Args:
        X: [N, T, K], the observations.
        gamma: [N, T, M], as returned by e_step.
        xi: [N, T-1, M, M], as returned by e_step.

    Returns:
        pi: [M], the distribution of the first state.
        A: [M, M], where A[i, j] is the probability of moving from state i to state j.
        mu: [M, K], the mean of each state's Gaussian.
        sigma2: [M], the variance (not the standard deviation) of each state's Gaussian.
    """
    K = X.shape[2]

    # Expected counts, summed over the sequences. The 1/N of the empirical mean cancels in every ratio.
    starts = gamma[:, 0].sum(axis=0)
    moves = xi.sum(axis=(0, 1))
    visits = gamma.sum(axis=(0, 1))

    pi = starts / starts.sum()
    A = moves / moves.sum(axis=1, keepdims=True)
    mu = np.einsum("nti,ntk->ik", gamma, X) / visits[:, None]

    # Distances are measured from the new means, and each observation brings K coordinates.
    squared_distance = ((X[:, :, None, :] - mu) ** 2).sum(axis=3)
    sigma2 = (gamma * squared_distance).sum(axis=(0, 1)) / (K * visits)

    return pi, A, mu, sigma2


def hmm_train(
    X: Array, pi: Array, A: Array, mu: Array, sigma2: Array, em_step: int = 20
) -> tuple[Array, Array, Array, Array]:
    """Return pi, A, mu and sigma2 after `em_step` steps of EM from the given parameters."""
    for _ in range(em_step):
        _, _, _, gamma, xi = e_step(X, pi, A, mu, sigma2)
        pi, A, mu, sigma2 = m_step(X, gamma, xi)
    return pi, A, mu, sigma2


def hmm_generate_samples(
    N: int, T: int, pi: Array, A: Array, mu: Array, sigma2: Array, seed: int | None = None
) -> Array:
    """Draw N sequences of T observations from the model, as an array [N, T, K]."""
    rng = np.random.default_rng(seed)
    M, K = mu.shape
    X = np.zeros((N, T, K))
    for n in range(N):
        next_state = pi
        for t in range(T):
            state = rng.choice(M, p=next_state)
            X[n, t] = rng.normal(mu[state], np.sqrt(sigma2[state]))
            next_state = A[state]
    return X


def show(title: str, pi: Array, A: Array, mu: Array, sigma2: Array) -> None:
    """Print a model, one line a state."""
    print(title)
    with np.printoptions(formatter={"float": "{:5.2f}".format}):
        for i in range(len(pi)):
            print(f"  state {i}:  pi {pi[i]:.2f}  A {A[i]}  mu {mu[i]}  sigma2 {sigma2[i]:.2f}")


def main() -> None:
    """Sample the toy problem, fit it from a random start, and print the true and the fitted model."""
    N, T, M, K = 10, 100, 4, 2
    pi = np.array([0.0, 0.0, 0.0, 1.0])
    A = np.where(np.eye(M) == 1, 0.7, 0.1)
    mu = np.array([[2.0, 2.0], [-2.0, 2.0], [-2.0, -2.0], [2.0, -2.0]])
    sigma2 = np.array([0.2, 0.4, 0.6, 0.8])
    X = hmm_generate_samples(N, T, pi, A, mu, sigma2, seed=0)
    show("True model", pi, A, mu, sigma2)

    rng = np.random.default_rng(1)
    first_pi = rng.dirichlet(np.ones(M))
    first_A = rng.dirichlet(np.ones(M), size=M)
    first_mu = rng.uniform(-1, 1, size=(M, K))
    fitted = hmm_train(X, first_pi, first_A, first_mu, np.ones(M))
    show("Fitted model (its states may come in another order)", *fitted)


if __name__ == "__main__":
    main()

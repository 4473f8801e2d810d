"""Slow, plain definitions to hold the library against. Nothing here uses pgmlib's logic."""

import itertools
import math
from fractions import Fraction

import networkx as nx
import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm

from pgmlib import Factor


def random_dag(rng, n, p=0.4):
    names = rng.permutation(n).tolist()
    G = nx.empty_graph(n, nx.DiGraph)
    G.add_edges_from(pair for pair in itertools.combinations(names, 2) if rng.random() < p)
    return G


def random_factors(rng, kind):
    """Trees, forests and graphs with cycles; with constants, one-state variables, zeros and ties."""
    sizes = dict(zip(["a", 1, (2, 3), "d", 4.5, "f"], rng.choice([1, 2, 2, 3], 6)))
    names, factors = list(sizes), []
    for _ in range(rng.integers(1, 8)):
        scope = [names[i] for i in rng.permutation(6)[: rng.choice([0, 1, 2, 2, 2, 3])]]
        table = rng.choice([0, 1, 1, 2, 2, 3, 3, 5], [sizes[v] for v in scope])
        if kind == "extreme":
            table = table * 10.0 ** rng.choice([-200, -100, 0, 100, 200], table.shape)
        factors.append(Factor(scope, table).exact() if kind == "exact" else Factor(scope, table))
    used = dict.fromkeys(v for f in factors for v in f.scope)
    return factors, {v: int(rng.integers(sizes[v])) for v in used if rng.random() < 0.2}


def is_active(G, trail, given):
    for a, b, c in zip(trail, trail[1:], trail[2:]):
        if G.has_edge(a, b) and G.has_edge(c, b):
            if not ({b} | nx.descendants(G, b)) & set(given):
                return False
        elif b in given:
            return False
    return True


def step_cliques(G, order):
    """By the path lemma: v's clique holds each later node that a path through earlier ones reaches."""
    return [
        {v} | {u for u in G if u not in order[: i + 1] and nx.has_path(G.subgraph([*order[:i], u, v]), u, v)}
        for i, v in enumerate(order)
    ]


def is_junction_tree(tree, G):
    covers = all(any({a, b} <= cluster for cluster in tree) for a, b in G.edges())
    runs = all(nx.is_connected(tree.subgraph(c for c in tree if v in c)) for v in G)
    return nx.is_tree(tree) and covers and runs


def weights(factors, evidence=None):
    """Every assignment that fits the evidence, with its exact weight."""
    sizes = {v: k for f in factors for v, k in zip(f.scope, f.table.shape)}
    for states in itertools.product(*map(range, sizes.values())):
        at = dict(zip(sizes, states))
        if all(at[v] == s for v, s in (evidence or {}).items()):
            yield at, math.prod(Fraction(f.table[tuple(at[v] for v in f.scope)]) for f in factors)


def exact_log(fraction):
    return math.log(fraction.numerator) - math.log(fraction.denominator)


def paths(hmm, x):
    """Every path of states, with log p(x, path)."""
    e, M = hmm.emission, len(hmm.pi)
    with np.errstate(divide="ignore"):
        if hasattr(e, "B"):
            log_b = [np.log(e.B[:, s]) for s in x]
        else:
            log_b = [[norm.logpdf(v, e.mu[i], np.sqrt(e.sigma2[i])).sum() for i in range(M)] for v in x]
        return {
            z: np.log([hmm.pi[z[0]], *hmm.A[z[:-1], z[1:]], 1 if hmm.end is None else hmm.end[z[-1]]]).sum()
            + sum(log_b[t][i] for t, i in enumerate(z))
            for z in itertools.product(range(M), repeat=len(x))
        }


def posteriors(hmm, x):
    """gamma, xi and log p(x), by summing over the paths."""
    scores, T, M = paths(hmm, x), len(x), len(hmm.pi)
    total = logsumexp(list(scores.values()))
    gamma, xi = np.zeros((T, M)), np.zeros((T - 1, M, M))
    for z, score in scores.items() if total > -np.inf else ():
        gamma[range(T), z] += np.exp(score - total)
        xi[range(T - 1), z[:-1], z[1:]] += np.exp(score - total)
    return gamma, xi, total

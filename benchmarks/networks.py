"""Marginals, queries, junction trees and d-separation, against pyAgrum, pgmpy and networkx."""

import gzip
import logging
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import networkx as nx
import numpy as np
import pyagrum as gum
from pgmpy.base import DAG
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

import pgmlib as pgm
from benchmarks import problems
from benchmarks.harness import Race, Rival

logging.getLogger("pgmpy").setLevel(logging.ERROR)


@cache
def bnlearn(name: str) -> Any:
    """A network of the bnlearn repository, as shipped with pgmpy."""
    packed = (files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz").read_bytes()
    return BIFReader(string=gzip.decompress(packed).decode()).get_model()


def as_factors(model: Any) -> list[pgm.Factor]:
    tables = {tuple(cpd.variables[::-1]): cpd.values.T for cpd in model.get_cpds()}
    return pgm.bayesian_factors(model, tables)


def as_pyagrum(factors: list[pgm.Factor]) -> Any:
    """Each factor is the table of its last variable."""
    network = gum.BayesNet()
    for f in factors:
        network.add(gum.RangeVariable(f.scope[-1], "", 0, f.table.shape[-1] - 1))
    network.beginTopologyTransformation()
    for f in factors:
        for parent in reversed(f.scope[:-1]):
            network.addArc(parent, f.scope[-1])
    network.endTopologyTransformation()
    for f in factors:
        network.cpt(f.scope[-1]).fillWith(f.table.ravel().tolist())
    return network


def all_marginals(work: str, factors: list[pgm.Factor], target: float | None, model: Any = None) -> Race:
    network = as_pyagrum(factors)

    def pyagrum() -> dict[Any, Any]:
        engine = gum.ShaferShenoyInference(network)
        engine.makeInference()
        return {f.scope[-1]: engine.posterior(f.scope[-1]).toarray() for f in factors}

    def pgmpy() -> dict[Any, Any]:
        """One query a variable, each of which pgmpy prunes to the ancestors that it needs."""
        engine = VariableElimination(model)
        return {v: engine.query([v], show_progress=False).values for v in model}

    def agrees(ours: Any, theirs: Any) -> bool:
        return all(np.allclose(ours.marginals[v], p, atol=1e-6) for v, p in theirs.items())

    rivals = [Rival("pyAgrum", pyagrum, agrees, target)] + [Rival("pgmpy", pgmpy, agrees, 2)] * bool(model)
    return Race(f"all marginals, {work}", lambda: pgm.sum_product(factors), rivals)


def marginals() -> Iterator[Race]:
    for n, k in (1000, 2), (1000, 32), (10_000, 2), (10_000, 32):
        yield all_marginals(f"tree of {n} variables, {k} states", problems.tree_factors(n, k), 2)
    for name in "alarm", "hepar2", "andes", "win95pts", "hailfinder":
        yield all_marginals(name, as_factors(bnlearn(name)), None, bnlearn(name))
    for name in "pigs", "munin":
        yield all_marginals(name, as_factors(bnlearn(name)), 2)


def posterior_race(name: str) -> Race:
    """Ten queries, each for one variable given another."""
    model = bnlearn(name)
    factors, rng = as_factors(model), np.random.default_rng(0)
    network, prior = as_pyagrum(factors), pgm.sum_product(factors).marginals
    pairs = [rng.choice(list(model), 2, replace=False).tolist() for _ in range(10)]
    asked = [(v, seen, int(prior[seen].argmax())) for v, seen in pairs]

    def pyagrum(v: str, seen: str, state: int) -> Any:
        engine = gum.VariableElimination(network)
        engine.setEvidence({seen: state})
        engine.addTarget(v)
        return engine.posterior(v).toarray()

    def pgmpy(v: str, seen: str, state: int) -> Any:
        evidence = {seen: model.get_cpds(seen).state_names[seen][state]}
        return VariableElimination(model).query([v], evidence, show_progress=False).values

    def agrees(ours: Any, theirs: Any) -> bool:
        return all(np.allclose(P.table, p, atol=1e-6) for P, p in zip(ours, theirs))

    rivals = [
        Rival("pyAgrum", lambda: [pyagrum(*each) for each in asked], agrees, None),
        Rival("pgmpy", lambda: [pgmpy(*each) for each in asked], agrees, 2),
    ]
    return Race(
        f"10 queries, {name}", lambda: [pgm.query(factors, v, {seen: s}) for v, seen, s in asked], rivals
    )


def queries() -> Iterator[Race]:
    yield from map(posterior_race, ("alarm", "andes", "munin"))


def triangulation(work: str, G: nx.Graph, largest: bool = False) -> Race:
    G = nx.convert_node_labels_to_integers(G)
    theirs = gum.UndiGraph()
    for v in G:
        theirs.addNodeWithId(v)
    for edge in G.edges:
        theirs.addEdge(*edge)

    def covers(ours: Any, tree: Any) -> bool:
        return set().union(*ours) == set().union(*map(tree.clique, tree.nodes()))

    def as_narrow(ours: Any, result: Any) -> bool:
        return max(map(len, ours)) - 1 <= result[0] + 1

    pyagrum = Rival(
        "pyAgrum", lambda: gum.JunctionTreeGenerator().junctionTree(theirs), covers, 2 if largest else None
    )
    networkx = Rival("networkx", lambda: nx.approximation.treewidth_min_fill_in(G), as_narrow, 2)
    return Race(
        f"junction tree, {work}", lambda: pgm.junction_tree(G), [pyagrum] if largest else [networkx, pyagrum]
    )


def junction_trees() -> Iterator[Race]:
    yield triangulation("30 x 30 grid", pgm.grid(30))
    for name in "andes", "munin":
        yield triangulation(name, pgm.moralize(bnlearn(name)))
    yield triangulation("100 x 100 grid", pgm.grid(100), largest=True)


def separation_race(n: int, count: int, window: int | None = None) -> Race:
    G, queries = problems.random_dag(n, window), problems.queries(n, count)
    pgmpy, pyagrum = DAG(G.edges), gum.DAG()
    pgmpy.add_nodes_from(G)
    for v in G:
        pyagrum.addNodeWithId(v)
    for edge in sorted(G.edges, key=lambda edge: -edge[1]):  # last first, so that its cycle check is short
        pyagrum.addArc(*edge)
    rivals = [
        Rival(
            "networkx", lambda: [nx.is_d_separator(G, x, y, set(z)) for x, y, z in queries], list.__eq__, 2
        ),
        Rival("pgmpy", lambda: [not pgmpy.is_dconnected(x, y, z) for x, y, z in queries], list.__eq__, 2),
        Rival(
            "pyAgrum",
            lambda: [pyagrum.dSeparation({x}, {y}, set(z)) for x, y, z in queries],
            list.__eq__,
            2 if n > 1000 else None,
        ),
    ]
    if window:  # networkx does not finish on a deep graph
        del rivals[0]
    work = f"d-separation, {count} queries on {n} nodes" + (", deep" if window else "")
    return Race(work, lambda: [pgm.d_separated(G, *query) for query in queries], rivals)


def separation() -> Iterator[Race]:
    yield separation_race(1000, 100)
    yield separation_race(100_000, 30)
    yield separation_race(10_000, 30, window=20)

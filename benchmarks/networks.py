"""Marginals, junction trees and d-separation, against pyAgrum, pgmpy and networkx."""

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


def all_marginals(work: str, factors: list[pgm.Factor], target: float, model: Any = None) -> Race:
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

    rivals = [Rival("pyAgrum", pyagrum, agrees, target)] + [Rival("pgmpy", pgmpy, agrees, 10)] * bool(model)
    return Race(f"all marginals, {work}", lambda: pgm.sum_product(factors), rivals)


def marginals() -> Iterator[Race]:
    for n, k in (1000, 2), (1000, 32), (10_000, 2), (10_000, 32):
        yield all_marginals(f"tree of {n} variables, {k} states", problems.tree_factors(n, k), 3)
    for name in "alarm", "hepar2", "andes", "win95pts", "hailfinder":
        model = bnlearn(name)
        factors = [pgm.Factor(cpd.variables[::-1], cpd.values.T) for cpd in model.get_cpds()]
        yield all_marginals(name, factors, 1.5, model)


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
    networkx = Rival("networkx", lambda: nx.approximation.treewidth_min_fill_in(G), as_narrow, 4)
    return Race(
        f"junction tree, {work}", lambda: pgm.junction_tree(G), [pyagrum] if largest else [networkx, pyagrum]
    )


def junction_trees() -> Iterator[Race]:
    yield triangulation("30 x 30 grid", pgm.grid(30))
    for name in "andes", "munin":
        yield triangulation(name, pgm.moralize(bnlearn(name)))
    yield triangulation("100 x 100 grid", pgm.grid(100), largest=True)


def separation_race(n: int, count: int) -> Race:
    G, queries = problems.random_dag(n), problems.queries(n, count)
    pgmpy, pyagrum = DAG(G.edges), gum.DAG()
    pgmpy.add_nodes_from(G)
    for v in G:
        pyagrum.addNodeWithId(v)
    for edge in sorted(G.edges, key=lambda edge: -edge[1]):  # last first, so that its cycle check is short
        pyagrum.addArc(*edge)
    rivals = [
        Rival(
            "networkx", lambda: [nx.is_d_separator(G, x, y, set(z)) for x, y, z in queries], list.__eq__, 5
        ),
        Rival("pgmpy", lambda: [not pgmpy.is_dconnected(x, y, z) for x, y, z in queries], list.__eq__, 2),
        Rival(
            "pyAgrum",
            lambda: [pyagrum.dSeparation({x}, {y}, set(z)) for x, y, z in queries],
            list.__eq__,
            None,
        ),
    ]

    def ours() -> list[bool]:
        G.__networkx_cache__.clear()  # so that the check for cycles is inside our time
        return [pgm.d_separated(G, *query) for query in queries]

    return Race(f"d-separation, {count} queries on {n} nodes", ours, rivals)


def separation() -> Iterator[Race]:
    yield separation_race(1000, 100)
    yield separation_race(100_000, 30)

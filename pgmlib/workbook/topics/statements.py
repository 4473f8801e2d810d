"""True or false: d-separation, claims about all distributions, and students' own counterexamples."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice, permutations
from typing import NamedTuple

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.graphs.nodes import Node, in_order
from pgmlib.graphs.structure import families
from pgmlib.workbook.answers import graphs, words
from pgmlib.workbook.answers.notation import Unreadable, listing
from pgmlib.workbook.task import Judgement


def arrows(G: nx.DiGraph, trail: Sequence[Node]) -> str:
    """A trail with its directions: `A → B ← D`."""
    steps = [f" {'→' if G.has_edge(a, b) else '←'} {b}" for a, b in zip(trail, trail[1:])]
    return str(trail[0]) + "".join(steps)


def _edges(G: nx.DiGraph) -> str:
    return ", ".join(f"{a}→{b}" for a, b in G.edges) or "no edges"


def why_separated(G: nx.DiGraph, x: Node, y: Node, given: Sequence[Node]) -> str:
    """An active trail with what opens it, or every trail with what blocks it."""
    if trail := pgm.active_trail(G, x, y, given):
        reasons = "; ".join(map(repr, pgm.junctions(G, trail, given))) or "it is a single edge"
        return f"The trail {arrows(G, trail)} is active: {reasons}."
    lines = []
    for trail in islice(nx.shortest_simple_paths(nx.Graph(G), x, y), 12):
        blocker = next(step for step in pgm.junctions(G, trail, given) if not step.open)
        lines.append(f"On {arrows(G, trail)}, {blocker}.")
    return " ".join(["Every trail is blocked.", *lines])


def separation(G: nx.DiGraph, x: Node, y: Node, given: Sequence[Node], said: bool) -> Judgement:
    """Judge a verdict on whether x and y are d-separated."""
    if said == pgm.d_separated(G, x, y, given):
        return Judgement(1, "The verdict is right.")
    return Judgement(0, why_separated(G, x, y, given), lambda: draw.trails(G, x, y, given))


# Claims about all distributions. A counterexample settles one as false. A search that finds none proves
# nothing by itself: those claims are the theorems that the solutions prove, and the search stands guard.


@cache
def _small_models() -> list[tuple[nx.DiGraph, pgm.Factor]]:
    """Every DAG on three nodes, each with a positive distribution that factorises over it."""
    rng = np.random.default_rng(0)
    models = []
    for G in pgm.all_dags("ABC"):
        tables = {(*in_order(G.pred[v]), v): rng.dirichlet([3, 3], size=[2] * G.in_degree(v)) for v in G}
        models.append((G, pgm.joint(pgm.bayesian_factors(G, tables))))
    return models


def intersection(G: nx.DiGraph, P: pgm.Factor) -> bool:
    premise = pgm.independent(P, "A", "B", "C") and pgm.independent(P, "A", "C", "B")
    return not premise or (pgm.independent(P, "A", "B") and pgm.independent(P, "A", "C"))


def soundness(G: nx.DiGraph, P: pgm.Factor) -> bool:
    return all(pgm.independent(P, *statement) for statement in pgm.independences(G))


def locality(G: nx.DiGraph, P: pgm.Factor) -> bool:
    return all(pgm.d_separated(G, *statement) for statement in pgm.local_independences(G))


def factorisation(G: nx.DiGraph, P: pgm.Factor) -> bool:
    tables = {key: P.marginal(key).table for key in [(*in_order(G.pred[v]), v) for v in G]}
    conditionals = {v: table / table.sum(axis=-1, keepdims=True) for v, table in tables.items()}
    product = pgm.joint(pgm.bayesian_factors(G, conditionals)).marginal(P.scope)
    return not pgm.is_imap(G, P) or np.allclose(product.table, P.table)


@cache
def _always(holds: Callable[[nx.DiGraph, pgm.Factor], bool]) -> bool:
    return all(holds(G, P) for G, P in _small_models())


def theorem(holds: Callable[[nx.DiGraph, pgm.Factor], bool], reason: str, said: bool) -> Judgement:
    """Judge a verdict on a claim about every network."""
    if said == _always(holds):
        return Judgement(1, "The verdict is right.")
    searched = (
        f"To be false it needs a counterexample, and none of {len(_small_models())} small networks is one."
    )
    return Judgement(0, f"{searched} {reason}")


def extra_independence(said: bool) -> Judgement:
    """Judge a verdict on whether an I-map can miss an independence."""
    G, coins = pgm.dag("A->B"), pgm.Factor("AB", np.ones((2, 2)))
    extra = pgm.independences(coins) - pgm.independences(G)
    if said == (pgm.is_imap(G, coins) and bool(extra)):
        return Judgement(1, "The verdict is right.")
    why = f"A→B asserts nothing, so it is an I-map for two independent coins; yet they have {listing(extra)}."
    return Judgement(0, why, lambda: draw.network(G, "an I-map for two independent coins"))


Refuter = Callable[[nx.DiGraph, nx.DiGraph], tuple[bool, str]]  # is this pair a counterexample, and why


def _false_claim(G: nx.DiGraph, truth: nx.DiGraph) -> str:
    """A local independence of G that `truth` lacks, or nothing if G is an I-map for it."""
    lacking = [claim for claim in pgm.local_independences(G) if not pgm.d_separated(truth, *claim)]
    return str(in_order(lacking)[0]) if lacking else ""


def _not_equivalent(G: nx.DiGraph, H: nx.DiGraph) -> str:
    which, claim = ("first", _false_claim(G, H)) if _false_claim(G, H) else ("second", _false_claim(H, G))
    return f"they are not I-equivalent: only the {which} asserts {claim}"


def same_v_structures(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    differ = in_order(pgm.v_structures(G) ^ pgm.v_structures(H))
    if not pgm.i_equivalent(G, H):
        what = "v-structures" if pgm.skeleton(G) == pgm.skeleton(H) else "skeletons"
        return False, f"{_not_equivalent(G, H)}. Their {what} differ too, just as the statement predicts"
    if not differ:
        return False, "they are I-equivalent, but they also have the same skeleton and the same v-structures"
    a, c, b = differ[0]
    return True, f"they are I-equivalent, yet only one of them has the v-structure {a}→{c}←{b}"


def fewest_edges(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    small, large = sorted((G, H), key=nx.number_of_edges)
    sizes = small.number_of_edges(), large.number_of_edges()
    setting = (
        f"take a distribution with just the independences of the one with {sizes[0]} edges; the larger graph"
    )
    if sizes[0] == sizes[1]:
        return False, "they have equally many edges, so the premise that one has fewer fails"
    if claim := _false_claim(large, small):
        return False, f"{setting} is not an I-map for it, since it asserts {claim}"
    for a, b in large.edges:
        if not _false_claim(nx.restricted_view(large, [], [(a, b)]), small):
            return False, f"{setting} is an I-map but not a minimal one, since {a}→{b} can be deleted"
    return True, f"{setting} is an I-map for it and can spare none of its {sizes[1]} edges, so it is minimal"


def unique_map(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    if set(G.edges) == set(H.edges):
        return False, "they are the same graph"
    if not pgm.i_equivalent(G, H):
        return False, f"{_not_equivalent(G, H)}. So no distribution has both as P-maps"
    return True, "they differ but assert the same independences, so wherever one is a P-map the other is too"


def _pairs() -> Iterator[tuple[nx.DiGraph, nx.DiGraph]]:
    """Pairs of small DAGs; those on three nodes come with the densest first."""
    yield from combinations(pgm.all_dags("AB"), 2)
    yield from permutations(sorted(pgm.all_dags("ABC"), key=nx.number_of_edges, reverse=True), 2)


@cache
def _counterexample(refutes: Refuter) -> tuple[nx.DiGraph, nx.DiGraph] | None:
    return next((pair for pair in _pairs() if refutes(*pair)[0]), None)


class Claim(NamedTuple):
    """A verdict, a pair of graphs offered against the statement, or both."""

    said: bool | None
    pair: tuple[nx.DiGraph, nx.DiGraph] | None


def read_claim(text: str) -> Claim:
    try:
        said = words.verdict(text)
    except Unreadable:
        if pair := graphs.pair_of_dags(text):
            return Claim(None, pair)
        raise
    try:
        return Claim(said, graphs.pair_of_dags(text))
    except Unreadable:  # the verdict stands, whatever follows it
        return Claim(said, None)


def about_pairs(refutes: Refuter, remark: str, claim: Claim) -> Judgement:
    """Judge a verdict on a claim about two graphs, and the student's own pair if there is one."""

    def shown(pair: tuple[nx.DiGraph, nx.DiGraph]) -> Callable[[], draw.Picture]:
        return lambda: draw.together(*(draw.network(G, title) for G, title in zip(pair, ("first", "second"))))

    found = _counterexample(refutes)
    if claim.said and found:
        why = f"Here is a counterexample. The graphs are ({_edges(found[0])}) and ({_edges(found[1])})"
        return Judgement(0, f"{why}: {refutes(*found)[1]}. {remark}".strip(), shown(found))
    right = claim.said == (found is None)
    opening = "The verdict is right." if right else ""
    if not claim.pair:
        return Judgement(right, opening)
    try:
        for G in claim.pair:
            families(G)
        works, why = refutes(*claim.pair)
    except ValueError as error:
        return Judgement(right, f"{opening} Your pair is not a counterexample: one graph is {error}.".strip())
    yours = (
        f"Your pair, ({_edges(claim.pair[0])}) and ({_edges(claim.pair[1])}), is {'a' if works else 'not a'}"
    )
    return Judgement(right or works, f"{opening} {yours} counterexample: {why}.".strip(), shown(claim.pair))

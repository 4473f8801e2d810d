"""The four stages of building a junction tree, each judged against the student's own earlier stage."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count
from typing import Any, NamedTuple

import networkx as nx

import pgmlib as pgm
from pgmlib import NodeSet, draw
from pgmlib.draw.diagram import name_of
from pgmlib.graphs.nodes import in_order
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.task import Judgement
from pgmlib.workbook.topics.cliques import absent_edge

Edges = frozenset[NodeSet]


def _edges(G: nx.Graph) -> Edges:
    return NodeSet(map(NodeSet, G.edges))


def _dash(edge: Any) -> str:
    return "-".join(map(name_of, in_order(edge)))


def _extended(G: nx.Graph, said: Edges) -> nx.Graph:
    """The student's graph. A list that repeats most of G's edges is the whole graph; any other adds to G."""
    H = nx.Graph()
    H.add_nodes_from(G.nodes(data=True))
    is_whole = 2 * len(said & _edges(G)) > len(_edges(G))
    H.add_edges_from(in_order(edge) for edge in in_order(said if is_whole else said | _edges(G)))
    return H


def _lost(G: nx.Graph, H: nx.Graph) -> list[str]:
    return [
        f"The edge {_dash(edge)} is lost: edges are only ever added."
        for edge in in_order(_edges(G) - _edges(H))
    ]


def added_edges(G: nx.Graph, H: nx.Graph) -> list[Any]:
    return [tuple(in_order(edge)) for edge in in_order(_edges(H) - _edges(G))]


def moral(G: nx.DiGraph, H: nx.Graph) -> Judgement:
    unmarried = [(a, c, b) for a, c, b in in_order(pgm.immoralities(G)) if not H.has_edge(a, b)]
    faults = [f"{a} and {b} are both parents of {c}, and you leave them unmarried." for a, c, b in unmarried]
    faults += [
        f"{a} and {b} have no child in common, so nothing joins them."
        for a, b in added_edges(pgm.moralize(G), H)
    ]
    faults += _lost(G, H)
    if not faults:
        return Judgement(1, "Right: every two parents of a common child are joined.")
    marks: Any = {
        "flagged": [parent for a, _, b in unmarried for parent in (a, b)],
        "marked_edges": [(parent, c) for a, c, b in unmarried for parent in (a, b)],
        "added_edges": added_edges(G, H),
    }
    return Judgement(
        0, "\n".join(faults), lambda: draw.network(G, "your edges dashed; unmarried parents ringed", **marks)
    )


def triangulations(H: nx.Graph) -> Iterator[nx.Graph]:
    """Every way to make H chordal with the fewest edges."""
    absent = in_order(tuple(in_order(pair)) for pair in nx.non_edges(H))
    for size in count():
        graphs = [nx.compose(H, nx.Graph(list(chords))) for chords in combinations(absent, size)]
        if chordal := [G for G in graphs if nx.is_chordal(G)]:
            yield from chordal
            return


def triangulated(H: nx.Graph, T: nx.Graph) -> Judgement:
    added = added_edges(H, T)
    if lost := _lost(H, T):
        return Judgement(0, "\n".join(lost))
    if holes := in_order(tuple(c) for c in map(_from_least, nx.chordless_cycles(T)) if len(c) > 3):
        ring = [*holes[0], holes[0][0]]
        marks: Any = {"marked": ring, "marked_edges": list(zip(ring, ring[1:])), "added_edges": added}
        why = f"Your graph is not chordal: the cycle {'-'.join(ring)} has no chord."
        return Judgement(0, why, lambda: draw.network(T, "a cycle with no chord", **marks))
    fewest = len(added_edges(H, next(triangulations(H))))
    if len(added) == fewest:
        return Judgement(1, "Right: the graph is chordal, and fewer edges would not do.")
    spare = [edge for edge in added if nx.is_chordal(nx.Graph(nx.restricted_view(T, [], [edge])))]
    why = f"Your graph is chordal, but you add {len(added)} where {fewest} would do."
    why += (
        f" The chord {_dash(spare[0])} is needless: the graph is still chordal without it." if spare else ""
    )
    flagged = spare[0] if spare else ()
    return Judgement(
        2 / 3, why, lambda: draw.network(T, "more chords than needed", added_edges=added, flagged=flagged)
    )


def _from_least(cycle: list[Any]) -> list[Any]:
    """One way to write a cycle, whatever order it was found in."""
    start = cycle.index(min(cycle))
    cycle = cycle[start:] + cycle[:start]
    return min(cycle, cycle[:1] + cycle[:0:-1])


def _cluster_graph(T: nx.Graph) -> nx.Graph:
    U = pgm.cluster_graph(nx.find_cliques(T))
    U.graph["from"] = T
    return U


def _wrong_clusters(T: nx.Graph, U: nx.Graph) -> Judgement | None:
    """What is wrong with U's nodes as the maximal cliques of T, if anything."""
    cliques, faults, culprits = in_order(map(NodeSet, nx.find_cliques(T))), [], []
    for cluster in in_order(set(U) - set(cliques))[:4]:
        culprits.append(cluster)
        if pair := absent_edge(T, cluster):
            faults.append(
                f"{name_of(cluster)} is not a clique: the triangulated graph has no edge {_dash(pair)}."
            )
        else:
            larger = next(clique for clique in cliques if cluster < clique)
            faults.append(
                f"{name_of(cluster)} is a clique, but not maximal: {min(larger - cluster)} can join it."
            )
    if not faults and (missing := [clique for clique in cliques if clique not in U]):
        bare = [edge for edge in in_order(_edges(T)) if not any(edge <= cluster for cluster in U)]
        culprits.append(bare[0] if bare else missing[0])
        clue = f"no cluster holds the edge {_dash(bare[0])}" if bare else name_of(missing[0])
        faults.append(f"A maximal clique is missing: {clue}.")
    if not faults:
        return None
    return Judgement(
        0, "\n".join(faults), lambda: draw.network(T, "the triangulated graph", marked=culprits[0])
    )


def _wrong_sepsets(U: nx.Graph) -> list[str]:
    return [
        f"The sepset of {_dash((a, b))} is what they share, and that is not {name_of(sepset)}."
        for a, b, sepset in U.edges(data="sepset")
        if sepset is not None and sepset != a & b
    ]


def cluster_graph(T: nx.Graph, U: nx.Graph) -> Judgement:
    if wrong := _wrong_clusters(T, U):
        return wrong
    right = _cluster_graph(T)
    missing = added_edges(U, right)
    faults = _wrong_sepsets(U) + [
        f"{_dash(pair)} is no edge: they share nothing." for pair in added_edges(right, U)
    ]
    serious = bool(faults) or len(missing) > 1
    faults += [
        f"{name_of(a)} and {name_of(b)} share {name_of(a & b)}, so they need an edge." for a, b in missing
    ]
    if bare := [_dash((a, b)) for a, b, sepset in U.edges(data="sepset") if sepset is None]:
        faults.append(f"Give the sepset of {listing(bare)}, after a colon.")
    if not faults:
        return Judgement(1, "Right: these are the maximal cliques, with every sepset.")
    why = "\n".join(["The cliques are right.", *faults])
    return Judgement(1 / 3 if serious else 2 / 3, why, lambda: draw.clusters(right, added_edges=missing))


def _weight(tree: nx.Graph) -> int:
    return sum(len(a & b) for a, b in tree.edges)


def spanning_tree(U: nx.Graph, tree: nx.Graph) -> Judgement:
    if set(tree) != set(U):
        yours = f"Use just the clusters of your cluster graph, {listing(map(name_of, in_order(U)))}."
        return ("from" in U.graph and _wrong_clusters(U.graph["from"], tree)) or Judgement(0, yours)
    if not nx.is_tree(tree):
        fault = "it has a cycle" if nx.is_connected(tree) else "its clusters are not all joined"
        why = f"That is not a tree: {fault}. A tree on {len(U)} clusters has {len(U) - 1} edges."
        return Judgement(0, why, lambda: draw.clusters(tree, "not a tree"))
    weighed = nx.Graph()
    weighed.add_weighted_edges_from((a, b, len(a & b)) for a, b in U.edges)
    best = _weight(nx.maximum_spanning_tree(weighed))
    scattered = pgm.scattered_variables(tree)
    if scattered and (_weight(tree) < best or len(weighed) < len(U) or not nx.is_connected(weighed)):
        holders = [cluster for cluster in in_order(tree) if scattered[0] in cluster]
        gaps = [c for end in holders for c in nx.shortest_path(tree, holders[0], end) if c not in holders]
        why = (
            f"{scattered[0]} is in {listing(map(name_of, holders))} but not in {name_of(gaps[0])}, which lies between: "
            f"its clusters are not connected. Your tree has weight {_weight(tree)}, and it is not the heaviest."
        )
        title = f"the clusters of {scattered[0]} are not connected"
        return Judgement(0, why, lambda: draw.clusters(tree, title, marked=holders, flagged=gaps))
    if faults := _wrong_sepsets(tree):
        return Judgement(2 / 3, "\n".join(["The tree is right.", *faults]), lambda: draw.clusters(tree))
    if scattered:
        return Judgement(
            1, "That is a maximum spanning tree of your cluster graph, though not a junction tree."
        )
    return Judgement(1, "Right: the running intersection property holds.")


class Stage(NamedTuple):
    build: Callable[[nx.Graph, Any], nx.Graph]
    """The student's graph, from the earlier stage and what was typed."""
    judge: Callable[[nx.Graph, nx.Graph], Judgement]
    solve: Callable[[nx.Graph], Sequence[nx.Graph] | Iterator[nx.Graph]]
    """Every right result, from the earlier stage."""


STAGES = (
    Stage(_extended, moral, lambda G: [pgm.moralize(G)]),
    Stage(_extended, triangulated, triangulations),
    Stage(lambda _, said: said, cluster_graph, lambda T: [_cluster_graph(T)]),
    Stage(lambda _, said: said, spanning_tree, lambda U: []),
)


def last_stage(G: nx.DiGraph, answers: Sequence[Any]) -> Judgement:
    """Judge the last of `answers`, one a stage, with None for a stage that was skipped or not readable.

    A stage may build on the student's own earlier result. If that was wrong or missing, it may also build on
    any right one. So one slip costs once.
    """
    starts, slipped = [G], False
    for done, (stage, said) in enumerate(zip(STAGES, answers), start=1):
        own, judgement = [], Judgement(0, "")
        if said is not None:
            tries = [
                (stage.judge(start, stage.build(start, said)), start)
                for start in _nearest_first(starts, said)
            ]
            judgement, start = max(tries, key=lambda attempt: attempt[0].share or 0)
            own = [stage.build(start, said)]
        if done == len(answers):
            break
        slipped |= said is not None and judgement.share != 1
        starts = own + (
            [] if judgement.share == 1 else [right for start in starts for right in stage.solve(start)]
        )
    if slipped or (judgement.share != 1 and any(said is not None for said in answers[1:-1])):
        return judgement._replace(
            why=f"{judgement.why}\nThis stage is judged against your own earlier answers."
        )
    return judgement


def _nearest_first(starts: list[nx.Graph], said: Any) -> list[nx.Graph]:
    """When several starts are allowed, explain a fault from the one that the student most likely had."""
    if not isinstance(said, nx.Graph):
        return starts
    return sorted(starts, key=lambda G: -len(set(said) & {*G, *map(frozenset, nx.find_cliques(G))}))

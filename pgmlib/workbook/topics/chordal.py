"""The judges of the four stages of a junction tree. Each holds a graph against the one before it."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, count
from typing import Any

import networkx as nx

import pgmlib as pgm
from pgmlib import NodeSet, draw
from pgmlib.draw.diagram import name_of
from pgmlib.graphs.nodes import in_order
from pgmlib.workbook.answers.graphs import Sets, dashed
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.task import Judgement
from pgmlib.workbook.topics.elimination import absent_edge


def edges_of(G: nx.Graph) -> Sets:
    return NodeSet(map(NodeSet, G.edges))


def added_edges(G: nx.Graph, H: nx.Graph) -> list[Any]:
    return [tuple(in_order(edge)) for edge in in_order(edges_of(H) - edges_of(G))]


def lost_edges(G: nx.Graph, H: nx.Graph) -> Judgement | None:
    if not (lost := added_edges(H, G)):
        return None
    why = "\n".join(f"The edge {dashed(edge)} is lost: edges are only ever added." for edge in lost)
    return Judgement(0, why, lambda: draw.network(H, "lost edges crossed", flagged_edges=lost), "edge lost")


def unmarried(G: nx.DiGraph, H: nx.Graph) -> Judgement | None:
    single = [(a, c, b) for a, c, b in in_order(pgm.immoralities(G)) if not H.has_edge(a, b)]
    if not single:
        return None
    why = "\n".join(
        f"{a} and {b} are both parents of {c}, so the moral graph needs the edge {a}-{b}."
        for a, c, b in single
    )
    marks: Any = {
        "flagged": [parent for a, _, b in single for parent in (a, b)],
        "marked_edges": [(parent, c) for a, c, b in single for parent in (a, b)],
    }
    return Judgement(
        0, why, lambda: draw.network(G, "unmarried parents ringed", **marks), "parents unmarried"
    )


def moral(G: nx.DiGraph, H: nx.Graph) -> Judgement:
    faults = [unmarried(G, H), lost_edges(G, H)]
    if extra := added_edges(pgm.moralize(G), H):
        why = "\n".join(f"{a} and {b} have no child in common, so nothing joins them." for a, b in extra)
        right = [edge for edge in added_edges(G, H) if edge not in extra]
        marks: Any = {"flagged_edges": extra, "added_edges": right, "marked_edges": right}
        faults.insert(
            0, Judgement(0, why, lambda: draw.network(H, "needless edges crossed", **marks), "needless edge")
        )
    if found := list(filter(None, faults)):
        return found[0]._replace(why="\n".join(fault.why for fault in found))
    return Judgement(1, "Right: every two parents of a common child are joined.")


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
    if lost := lost_edges(H, T):
        return lost
    if holes := in_order(tuple(c) for c in map(_from_least, nx.chordless_cycles(T)) if len(c) > 3):
        ring = [*holes[0], holes[0][0]]
        marks: Any = {"marked": ring, "marked_edges": list(zip(ring, ring[1:])), "added_edges": added}
        why = f"Your graph is not chordal: the cycle {'-'.join(ring)} has no chord."
        return Judgement(0, why, lambda: draw.network(T, "a cycle with no chord", **marks), "not chordal")
    fewest = len(added_edges(H, next(triangulations(H))))
    if len(added) == fewest:
        return Judgement(1, "Right: the graph is chordal, and fewer edges would not do.")
    spare = [edge for edge in added if nx.is_chordal(nx.Graph(nx.restricted_view(T, [], [edge])))][:1]
    why = f"Your graph is chordal, but it adds {len(added)} to the moral graph's edges, where {fewest} would do."
    why += "".join(
        f" The chord {dashed(edge)} is needless: the graph is still chordal without it." for edge in spare
    )
    kept = [edge for edge in added if edge not in spare]
    marks = {"added_edges": kept, "marked_edges": kept, "flagged_edges": spare}
    return Judgement(
        2 / 3, why, lambda: draw.network(T, "more chords than needed", **marks), "needless chord"
    )


def _from_least(cycle: list[Any]) -> list[Any]:
    """One way to write a cycle, whatever order it was found in."""
    start = cycle.index(min(cycle))
    cycle = cycle[start:] + cycle[:start]
    return min(cycle, cycle[:1] + cycle[:0:-1])


def cluster_graph_of(T: nx.Graph) -> nx.Graph:
    U = pgm.cluster_graph(nx.find_cliques(T))
    U.graph["from"] = T
    return U


def wrong_clusters(T: nx.Graph, U: nx.Graph) -> Judgement | None:
    """What is wrong with U's nodes as the maximal cliques of T, if anything."""
    cliques = in_order(map(NodeSet, nx.find_cliques(T)))
    faults: list[tuple[str, str, dict[str, Any]]] = []  # what to say, the slip, and what to draw
    for cluster in in_order(set(U) - set(cliques))[:4]:
        if pair := absent_edge(T, cluster):
            why = f"{name_of(cluster)} is not a clique: the triangulated graph has no edge {dashed(pair)}."
            faults.append((why, "not a clique", {"marked": cluster, "flagged_edges": [pair]}))
        else:
            joins = min(next(clique for clique in cliques if cluster < clique) - cluster)
            why = f"{name_of(cluster)} is a clique, but not maximal: {joins} can join it."
            faults.append((why, "clique not maximal", {"marked": cluster, "flagged": [joins]}))
    if not faults and (missing := [clique for clique in cliques if clique not in U]):
        bare = [edge for edge in in_order(edges_of(T)) if not any(edge <= cluster for cluster in U)]
        clue = f"no cluster holds the edge {dashed(bare[0])}" if bare else name_of(missing[0])
        faults.append(
            (f"A maximal clique is missing: {clue}.", "clique missed", {"flagged": (bare or missing)[0]})
        )
    if not faults:
        return None
    _, slip, marks = faults[0]
    return Judgement(0, "\n".join(why for why, _, _ in faults), lambda: draw.network(T, slip, **marks), slip)


def _wrong_sepsets(U: nx.Graph) -> dict[Any, str]:
    return {
        (a, b): f"The sepset of {dashed((a, b))} is what they share, and that is not {name_of(sepset)}."
        for a, b, sepset in U.edges(data="sepset")
        if sepset is not None and sepset != a & b
    }


def _as_written(U: nx.Graph, title: str, **marks: Any) -> draw.Picture:
    """The student's clusters, with the student's own sepsets."""
    labels = {(a, b): name_of(sepset) for a, b, sepset in U.edges(data="sepset") if sepset}
    return draw.network(U, title, edge_labels=labels, unit=1.3, **marks)


def cluster_graph(T: nx.Graph, U: nx.Graph) -> Judgement:
    if fault := wrong_clusters(T, U):
        return fault
    right = cluster_graph_of(T)
    wrong = _wrong_sepsets(U) | {
        pair: f"{dashed(pair)} is no edge: they share nothing." for pair in added_edges(right, U)
    }
    missing = added_edges(U, right)
    bare = [(a, b) for a, b, sepset in U.edges(data="sepset") if sepset is None]
    faults = [*wrong.values()]
    faults += [
        f"{name_of(a)} and {name_of(b)} share {name_of(a & b)}, so they need an edge." for a, b in missing
    ]
    faults += [f"Give the sepset of {listing(map(dashed, bare))}, after a colon."] if bare else []
    if not faults:
        return Judgement(1, "Right: these are the maximal cliques, with every sepset.")
    slip = "wrong sepset" if wrong else "edge missing" if missing else "sepsets missing"
    return Judgement(
        1 / 3 if wrong or len(missing) > 1 else 2 / 3,
        "\n".join(["The cliques are right.", *faults]),
        partial(_as_written, U, slip, added_edges=missing, flagged_edges=list(wrong), marked_edges=bare),
        slip,
    )


def _weight(tree: nx.Graph) -> int:
    return sum(len(a & b) for a, b in tree.edges)


def spanning_tree(U: nx.Graph, tree: nx.Graph) -> Judgement:
    if set(tree) != set(U):
        yours = f"Use just the clusters of your cluster graph, {listing(map(name_of, in_order(U)))}."
        return ("from" in U.graph and wrong_clusters(U.graph["from"], tree)) or Judgement(
            0, yours, slip="other clusters"
        )
    if not nx.is_tree(tree):
        fault = "it has a cycle" if nx.is_connected(tree) else "its clusters are not all joined"
        why = f"That is not a tree: {fault}. A tree on {len(U)} clusters has {len(U) - 1} edges."
        return Judgement(0, why, lambda: draw.clusters(tree, "not a tree"), "not a tree")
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
        return Judgement(
            0,
            why,
            lambda: draw.clusters(tree, title, marked=holders, flagged=gaps),
            "running intersection broken",
        )
    if faults := _wrong_sepsets(tree):
        picture = partial(_as_written, tree, "wrong sepset", flagged_edges=list(faults))
        return Judgement(2 / 3, "\n".join(["The tree is right.", *faults.values()]), picture, "wrong sepset")
    if scattered:
        return Judgement(
            1, "That is a maximum spanning tree of your cluster graph, though not a junction tree."
        )
    return Judgement(1, "Right: the running intersection property holds.")

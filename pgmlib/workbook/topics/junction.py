"""Building a junction tree: in four stages that follow on from each other, or in one go."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw.diagram import name_of
from pgmlib.draw.layout import layout
from pgmlib.graphs.nodes import Node, in_order
from pgmlib.workbook.answers import clusters, graphs
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.topics import chordal
from pgmlib.workbook.topics.chordal import added_edges, edges_of, triangulations
from pgmlib.workbook.topics.drafts import Draft, random_graph, written


def _extended(G: nx.Graph, said: graphs.Sets) -> nx.Graph:
    """The student's graph. A list that repeats most of G's edges is the whole graph; any other adds to G."""
    H = nx.Graph()
    H.add_nodes_from(G.nodes(data=True))
    is_whole = 2 * len(said & edges_of(G)) > len(edges_of(G))
    H.add_edges_from(in_order(edge) for edge in in_order(said if is_whole else said | edges_of(G)))
    return H


def _joined(G: nx.Graph, sets: Iterable[frozenset[Node]]) -> nx.Graph:
    """The graph on G's nodes in which each of these sets is a clique."""
    H = nx.Graph()
    H.add_nodes_from(G.nodes(data=True))
    H.add_edges_from(pair for nodes in sets for pair in combinations(in_order(nodes), 2))
    return H


def _is_attempt(G: nx.DiGraph, H: nx.Graph) -> bool:
    """Whether a graph, of nodes or of clusters, is a real attempt on the whole network G.

    It must connect all the nodes, lose one edge at most, and not simply join everything to everything.
    """
    H = H if set(H) == set(G) else _joined(G, H)
    return nx.is_connected(H) and len(added_edges(H, G)) <= 1 and nx.density(H) < 1


class Stage(NamedTuple):
    build: Callable[[nx.Graph, Any], nx.Graph]
    """The student's graph, from the earlier stage and what was typed."""
    judge: Callable[[nx.Graph, nx.Graph], Judgement]
    solve: Callable[[nx.Graph], Iterable[nx.Graph]]
    """Every right result, from the earlier stage."""


STAGES = (
    Stage(_extended, chordal.moral, lambda G: [pgm.moralize(G)]),
    Stage(_extended, chordal.triangulated, triangulations),
    Stage(lambda _, said: said.graph(), chordal.cluster_graph, lambda T: [chordal.cluster_graph_of(T)]),
    Stage(lambda _, said: said.graph(), chordal.spanning_tree, lambda U: []),
)


def stages(G: nx.DiGraph, numbers: Sequence[str]) -> dict[str, Task]:
    """The moral graph, a triangulation, the cluster graph and the junction tree, under these four numbers."""
    kinds: list[Any] = [graphs.edge_lists(list(G), edges_of(known)) for known in (G, pgm.moralize(G))]
    kinds += [clusters.cluster_graphs(list(G), is_tree) for is_tree in (False, True)]
    judge = partial(_follow_through, G)
    return {
        number: Task(kinds[i], judge, {"G": G}, builds_on=tuple(numbers[:i]))
        for i, number in enumerate(numbers)
    }


def _follow_through(G: nx.DiGraph, options: Sequence[Any], *earlier: Sequence[Any] | None) -> Judgement:
    """A stage may build on the student's own earlier result, if that was a real attempt. If it was wrong or
    missing, the stage may also build on any right one. So one slip costs once.
    """
    starts, own, is_own = [G], [], False
    for stage, offered in zip(STAGES, earlier):
        tries = [_best_try(stage, starts, said) for said in offered or ()]
        own = [H for _, H in tries if _is_attempt(G, H)]
        is_right = bool(own) and all(judgement.share == 1 for judgement, _ in tries)
        is_own |= bool(own) and not is_right
        starts = own + ([] if is_right else [right for start in starts for right in stage.solve(start)])
    worst = _worst([_best_try(STAGES[len(earlier)], starts, said)[0] for said in options])
    if is_own or (worst.share != 1 and any(earlier[1:]) and own):
        return worst._replace(why=f"{worst.why}\nThis stage is judged against your own earlier answers.")
    if earlier and earlier[-1] and not own:
        return worst._replace(why=f"{worst.why}\nThe stage before is too far from the network to build on.")
    return worst


def _best_try(stage: Stage, starts: list[nx.Graph], said: Any) -> tuple[Judgement, nx.Graph]:
    """When several starts are allowed, a fault is explained from the one that the student most likely had."""
    if isinstance(said, clusters.Clusters):
        starts = sorted(starts, key=lambda G: -len(said.nodes & {*G, *map(frozenset, nx.find_cliques(G))}))
    tries = [(stage.judge(start, H := stage.build(start, said)), H) for start in starts]
    return max(tries, key=lambda attempt: attempt[0].share or 0)


def _worst(judgements: list[Judgement]) -> Judgement:
    """Whoever offers several answers is held to the worst of them."""
    worst = min(judgements, key=lambda judgement: judgement.share or 0)
    if len(judgements) > 1 and worst.share != 1:
        return worst._replace(why=f"One of your alternatives fails. {worst.why}")
    return worst


def whole_tree(G: nx.DiGraph) -> Task:
    """A junction tree in one go. Its clusters show which edges the student added on the way."""

    def judge(tree: nx.Graph) -> Judgement:
        T = _joined(G, tree)
        if fault := chordal.lost_edges(G, T) or chordal.unmarried(G, T):
            return fault._replace(why=f"Two nodes that are joined must share a cluster.\n{fault.why}")
        if not _is_attempt(G, T):
            return Judgement(
                0, "Your clusters join every two nodes. Add as few edges as you can.", slip="no attempt"
            )
        chords = chordal.triangulated(pgm.moralize(G), T)
        if not chords.share:
            return chords
        own = chordal.spanning_tree(chordal.cluster_graph_of(T), tree)
        return min(own, chords, key=lambda judgement: judgement.share or 0)

    kind = clusters.cluster_graphs(list(G), is_tree=True)
    return Task(kind, lambda options: _worst([judge(said.graph()) for said in options]), {"G": G})


def variant(rng: Random, aim: float) -> Draft | None:
    G = random_graph(rng, rng.choice([6, 7]))
    if G is None or not 1 <= len(pgm.immoralities(G)) <= 2 or nx.is_chordal(H := pgm.moralize(G)):
        return None
    T = next(triangulations(H))
    tree = pgm.junction_tree(T)
    if len(tree) < 3:
        return None
    marriages, chords = added_edges(G, H), added_edges(H, T)
    U = pgm.cluster_graph(tree)
    return Draft(
        f"A Bayesian network has the edges {written(G)}. Moralise it, triangulate it with as few edges as you "
        "can, and give a junction tree, in the form `AB --- BC --- CD, BC --- CE`.",
        whole_tree(G),
        lambda: draw.network(G),
        (
            f"Moralising adds {listing(map('-'.join, marriages))}.",
            f"The moral graph has a long cycle with no chord. The fewest chords that will do is {len(chords)}.",
            "List the maximal cliques, and join them by the largest overlaps, without closing a cycle.",
        ),
        ", ".join(in_order(" --- ".join(map(name_of, in_order(edge))) for edge in tree.edges)),
        lambda: [
            f"1. Join the parents of each common child. This adds {listing(map('-'.join, marriages))}.\n"
            f"2. Give each long cycle a chord. Adding {listing(map('-'.join, chords))} is one of the shortest ways.\n"
            f"3. The maximal cliques are {listing(map(name_of, U))}. Join each two that overlap.\n"
            f"4. Keep a maximum spanning tree. Its sepsets are {listing(name_of(a & b) for a, b in tree.edges)}.",
            draw.together(
                draw.network(H, "1. moralised", added_edges=marriages),
                draw.network(T, "2. triangulated", added_edges=chords, pos=layout(G)),
                draw.clusters(U, "3. cluster graph"),
                draw.clusters(tree, "4. junction tree"),
                columns=2,
            ),
        ],
    )

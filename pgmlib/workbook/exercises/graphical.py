"""Practice on graphs: d-separation, elimination cliques and junction trees."""

from functools import partial
from itertools import combinations
from random import Random

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw.diagram import name_of
from pgmlib.draw.layout import layout
from pgmlib.graphs.nodes import in_order
from pgmlib.workbook import course as marking
from pgmlib.workbook.answers import words
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.exercises.exercise import Draft, markdown_table
from pgmlib.workbook.texts import question
from pgmlib.workbook.topics import junction, statements

NODES = "ABCDEF"
HEXAGON = (0, 0), (0.6, 1), (0.6, -1), (1.8, 1), (1.8, -1), (2.4, 0)


def _random_graph(rng: Random, edges: int, kind: type = nx.DiGraph) -> nx.Graph | None:
    """A connected graph on six nodes round a hexagon, or None. No arrow points to the left."""
    G, names = nx.empty_graph(NODES, kind), rng.sample(NODES, 6)
    nx.set_node_attributes(G, dict(zip(names, HEXAGON)), "pos")
    G.add_edges_from(sorted(rng.sample(list(combinations(names, 2)), edges)))
    return G if nx.is_connected(nx.Graph(G)) else None


def _written(G: nx.Graph) -> str:
    return ", ".join(f"{a}{'→' if G.is_directed() else '-'}{b}" for a, b in G.edges)


def separation(rng: Random, aim: float) -> Draft | None:
    G = _random_graph(rng, 6)
    x, y, *given = rng.sample(NODES, rng.choice([3, 3, 4]))
    given.sort()
    if G is None or (separated := pgm.d_separated(G, x, y, given)) != (aim < 0.5):
        return None
    # A collider must decide it: some trail is blocked by colliders alone, or every active trail needs one.
    trails = [pgm.junctions(G, trail, given) for trail in nx.all_simple_paths(nx.Graph(G), x, y)]
    through = [steps for steps in trails if all(step.open or step.kind == "collider" for step in steps)]
    if not through or not all(any(step.kind == "collider" for step in steps) for steps in through):
        return None
    return Draft(
        f"A DAG has the edges {_written(G)}. True or false: {x} and {y} are d-separated given {listing(given)}.",
        {"G": G, "x": x, "y": y, "given": given},
        lambda: draw.network(G, observed=given, marked=[x, y]),
        marking.Checker(words.verdict, partial(statements.separation, G, x, y, given), "true or false"),
        (
            f"List the trails between {x} and {y}, ignoring the arrowheads. There are {len(trails)} in all.",
            "On each trail, classify every inner node as a chain, a fork or a collider.",
            "An observed chain or fork blocks. A collider blocks unless it or one of its descendants is observed.",
        ),
        str(separated),
        lambda: [statements.why_separated(G, x, y, given), draw.trails(G, x, y, given)],
    )


def elimination(rng: Random, aim: float) -> Draft | None:
    G, order = _random_graph(rng, rng.choice([7, 8]), nx.Graph), rng.sample(NODES, 6)
    if G is None or (trace := pgm.eliminate(G, order)).width != 3:
        return None
    # A fill edge must matter: some largest clique holds a node that was no neighbour at the start.
    steps = list(zip(order, trace.cliques, trace.fill_by_step))
    if all(clique <= {v, *G[v]} for v, clique, _ in steps if clique in trace.largest_cliques):
        return None
    rows = [(v, clique, " ".join(f"{a}-{b}" for a, b in fill) or "none") for v, clique, fill in steps]
    return Draft(
        f"A Markov network has the edges {_written(G)}. Eliminate in the order {', '.join(order)}. "
        "Give the largest clique that this creates, or all of them if several tie.",
        {"G": G, "order": order},
        lambda: draw.network(G),
        marking.clique_checker(G, order),
        (
            question("3.1.1").hints[0],
            f"The first step has the clique {rows[0][1]}. Its fill edges: {rows[0][2]}.",
            f"A largest clique has {trace.width + 1} nodes, counting the one that is eliminated.",
        ),
        ", ".join(map(str, trace.largest_cliques)),
        lambda: [
            "Each step records the node with its current neighbours, joins those neighbours, and deletes the node.",
            markdown_table(["eliminate", "clique", "fill edges"], rows),
            draw.elimination(G, order),
        ],
    )


def junction_tree(rng: Random, aim: float) -> Draft | None:
    G = _random_graph(rng, rng.choice([6, 7]))
    if G is None or not 1 <= len(pgm.immoralities(G)) <= 2 or nx.is_chordal(H := pgm.moralize(G)):
        return None
    T = next(junction.triangulations(H))
    tree = pgm.junction_tree(T)
    if len(tree) < 3:
        return None
    marriages, chords = junction.added_edges(G, H), junction.added_edges(H, T)
    U = pgm.cluster_graph(tree)
    return Draft(
        f"A Bayesian network has the edges {_written(G)}. Moralise it, triangulate it with as few edges as you "
        "can, and give a junction tree, in the form `AB --- BC --- CD, BC --- CE`.",
        {"G": G},
        lambda: draw.network(G),
        marking.stage_checker(G, 3),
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

"""The largest cliques of an elimination, and the better of two orders."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from random import Random

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw.diagram import name_of
from pgmlib.graphs.elimination import Elimination
from pgmlib.graphs.nodes import Node, in_order
from pgmlib.workbook.answers import choices, graphs
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.texts import question
from pgmlib.workbook.topics.drafts import NODES, Draft, markdown_table, random_graph, written


def largest_cliques(G: nx.Graph, order: Sequence[str]) -> Task:
    return Task(graphs.node_sets(list(G)), partial(_judge_cliques, G, order), {"G": G, "order": order})


def absent_edge(G: nx.Graph, nodes: frozenset[Node]) -> tuple[Node, Node] | None:
    """Two of these nodes that are not adjacent, if there are any."""
    return next((pair for pair in combinations(in_order(nodes), 2) if not G.has_edge(*pair)), None)


def _left_over(G: nx.Graph, trace: Elimination) -> set[frozenset[Node]]:
    """The other reading: the cliques that remain after each step, round the node or anywhere in the graph."""
    H, cliques = nx.Graph(G), {clique - {v} for v, clique in zip(trace.order, trace.cliques)}
    for node, fill in zip(trace.order, trace.fill_by_step):
        H.add_edges_from(fill)
        H.remove_node(node)
        cliques |= set(map(frozenset, nx.find_cliques(H)))
    return cliques


def _cause(G: nx.Graph, trace: Elimination, said: graphs.Sets) -> Judgement | None:
    """A known way of going wrong that gives just these sets."""
    truth, left_over = set(trace.largest_cliques), _left_over(G, trace)
    size = max(map(len, left_over))
    is_largest = said == {clique for clique in left_over if len(clique) == size}
    if is_largest or said - truth and said <= left_over and max(map(len, said)) >= trace.width:
        why = (
            "You have given cliques of the graph that remains after a step. But a step's clique "
            "includes the node being eliminated: its table is built before that node is summed out."
        )
        review = "it gives the cliques that remain after each step; see the errata"
        return Judgement(0, why, slip="cliques that remain", review=review)
    steps = list(zip(trace.order, trace.cliques, trace.fill_by_step))
    unfilled = [clique & {v, *G[v]} for v, clique, _ in steps]
    if not said <= truth and said <= {
        clique for clique in unfilled if len(clique) == max(map(len, unfilled))
    }:
        v, fill = next((v, fill) for v, _, fill in steps if fill)
        why = (
            "That would be the largest if no step added edges. But eliminating a node joins all its neighbours, as "
            f"eliminating {v} joins {'-'.join(map(str, fill[0]))}, and those edges count at every later step."
        )
        return Judgement(0, why, slip="fill edges forgotten")
    return None


def _judge_cliques(G: nx.Graph, order: Sequence[str], said: graphs.Sets) -> Judgement:
    """Each largest clique earns its share, and each other set dilutes it."""
    trace = pgm.eliminate(G, order)
    truth = set(trace.largest_cliques)
    if said == truth:
        return Judgement(
            1, f"Right: the largest cliques have {trace.width + 1} nodes, so the width is {trace.width}."
        )
    induced = nx.Graph([*G.edges, *trace.fill_edges])
    wrong = in_order(said - truth)
    missed = [order[trace.cliques.index(clique)] for clique in trace.largest_cliques if clique not in said]
    slip = (
        "clique missed" if not wrong else "not a clique" if absent_edge(induced, wrong[0]) else "not largest"
    )
    cause = _cause(G, trace, said) or Judgement(0, "", slip=slip)
    lines = [cause.why] * bool(cause.why)
    for nodes in wrong[:4]:
        if pair := absent_edge(induced, nodes):
            lines.append(
                f"{nodes} is not a clique: the edge {pair[0]}-{pair[1]} is absent, and no step adds it."
            )
        else:
            larger = next(v for v, clique in zip(trace.order, trace.cliques) if len(clique) > len(nodes))
            lines.append(f"{nodes} is a clique, but not a largest one: eliminating {larger} makes a larger.")
    if missed and said & truth:
        lines.append(
            f"You have {len(said & truth)} of the {len(truth)} largest. Look again at eliminating {listing(missed)}."
        )

    def picture() -> draw.Picture:
        """The student's own set or, if all those are right, the graph just before the step that was missed."""
        if not wrong:
            step = order.index(missed[0])
            fill = [
                edge
                for edges in trace.fill_by_step[:step]
                for edge in edges
                if not set(edge) & set(order[:step])
            ]
            title = f"step {step + 1}: eliminate {missed[0]} next"
            return draw.network(G, title, faded=list(order[:step]), flagged=missed[:1], added_edges=fill)
        pair, inside = absent_edge(induced, wrong[0]), list(induced.subgraph(wrong[0]).edges)
        return draw.network(
            G,
            f"{name_of(wrong[0])}: "
            + (f"{pair[0]}-{pair[1]} is absent" if pair else "a clique, but not a largest"),
            marked=wrong[0],
            marked_edges=inside,
            added_edges=[edge for edge in trace.fill_edges if set(edge) <= wrong[0]],
            flagged_edges=[pair] if pair else [],
        )

    return Judgement(
        len(said & truth) / len(said | truth), "\n".join(lines), picture, cause.slip, cause.review
    )


def better_order(G: nx.Graph, orders: Mapping[str, str]) -> Task:
    """`orders` gives each of two orders under the number of the question that set it."""
    both = list(orders.values())
    return Task(
        choices.better_order(both, list(orders)), partial(_judge_order, G, both), {"G": G, "orders": both}
    )


def _judge_order(G: nx.Graph, orders: Sequence[str], said: int) -> Judgement:
    mine, other = (pgm.eliminate(G, orders[i]) for i in (said, 1 - said))
    if mine.width <= other.width:
        return Judgement(1, "Your choice is right.", advice="Your reason is not marked.")
    step = next(i for i, clique in enumerate(mine.cliques) if len(clique) > other.width + 1)
    why = (
        f"By step {step + 1} that order builds a table on {mine.cliques[step]}, larger than any that the other "
        f"needs. Its largest has k^{mine.width + 1} entries, and the other's k^{other.width + 1}."
    )
    return Judgement(
        0, why, lambda: draw.elimination_step(G, mine.order[: step + 1], 0.9), "wider order chosen"
    )


def variant(rng: Random, aim: float) -> Draft | None:
    G, order = random_graph(rng, rng.choice([7, 8]), nx.Graph), rng.sample(NODES, 6)
    if G is None or (trace := pgm.eliminate(G, order)).width != 3:
        return None
    # A fill edge must matter: some largest clique holds a node that was no neighbour at the start.
    steps = list(zip(order, trace.cliques, trace.fill_by_step))
    if all(clique <= {v, *G[v]} for v, clique, _ in steps if clique in trace.largest_cliques):
        return None
    rows = [(v, clique, " ".join(f"{a}-{b}" for a, b in fill) or "none") for v, clique, fill in steps]
    return Draft(
        f"A Markov network has the edges {written(G)}. Eliminate in the order {', '.join(order)}. "
        "Give the largest clique that this creates, or all of them if several tie.",
        largest_cliques(G, order),
        lambda: draw.network(G),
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

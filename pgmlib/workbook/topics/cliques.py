"""The largest cliques of an elimination, and the better of two orders."""

from collections.abc import Sequence
from itertools import combinations

import networkx as nx

import pgmlib as pgm
from pgmlib import NodeSet, draw
from pgmlib.graphs.elimination import Elimination
from pgmlib.graphs.nodes import Node, in_order
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.task import Judgement


def absent_edge(G: nx.Graph, nodes: frozenset[Node]) -> tuple[Node, Node] | None:
    """Two of these nodes that are not adjacent, if there are any."""
    return next((pair for pair in combinations(in_order(nodes), 2) if not G.has_edge(*pair)), None)


def _left_over(G: nx.Graph, trace: Elimination) -> set[frozenset[Node]]:
    """The mistaken reading: the largest cliques of the graphs that remain after each step."""
    H, cliques = nx.Graph(G), set()
    for node, fill in zip(trace.order, trace.fill_by_step):
        H.add_edges_from(fill)
        H.remove_node(node)
        cliques |= set(map(frozenset, nx.find_cliques(H)))
    size = max(map(len, cliques))
    return {clique for clique in cliques if len(clique) == size}


def largest_cliques(G: nx.Graph, order: Sequence[Node], said: frozenset[NodeSet]) -> Judgement:
    """Each largest clique earns its share, and each other set dilutes it."""
    trace = pgm.eliminate(G, order)
    truth = set(trace.largest_cliques)
    if said == truth:
        return Judgement(
            1, f"Right: the largest cliques have {trace.width + 1} nodes, so the width is {trace.width}."
        )
    induced = nx.Graph([*G.edges, *trace.fill_edges])
    wrong, missing = in_order(said - truth), [c for c in trace.largest_cliques if c not in said]

    def step_of(nodes: frozenset[Node]) -> int:
        return min(map(list(order).index, nodes))

    lines = []
    left_over = _left_over(G, trace)
    if said == left_over or (wrong and said <= left_over):
        lines.append(
            "You have given the largest cliques of the graph that remains after a step. But a step's clique "
            "includes the node being eliminated: its table is built before that node is summed out."
        )
    for nodes in wrong[:4]:
        if pair := absent_edge(induced, nodes):
            lines.append(
                f"{nodes} is not a clique: the edge {pair[0]}-{pair[1]} is absent, and no step adds it."
            )
        else:
            lines.append(
                f"{nodes} is a clique, but not a largest one: some step makes a clique of more than {len(nodes)}."
            )
    if missing and said & truth:
        where = listing(order[step_of(clique)] for clique in missing)
        lines.append(
            f"You have {len(said & truth)} of the {len(truth)} largest. Look again at eliminating {where}."
        )

    def picture() -> draw.Picture:
        if wrong and (pair := absent_edge(induced, wrong[0])):
            title = f"with all fill edges: {pair[0]}-{pair[1]} is absent"
            return draw.network(G, title, marked=wrong[0], flagged=pair, added_edges=trace.fill_edges)
        return draw.elimination_step(G, order[: step_of((wrong or missing)[0]) + 1], unit=0.9)

    return Judgement(len(said & truth) / len(said | truth), "\n".join(lines), picture)


def better_order(G: nx.Graph, orders: Sequence[str], said: int) -> Judgement:
    mine, other = (pgm.eliminate(G, orders[i]) for i in (said, 1 - said))
    if mine.width <= other.width:
        return Judgement(1, "Right. Your choice is marked; compare your reason with the solution's.")
    step = next(i for i, clique in enumerate(mine.cliques) if len(clique) > other.width + 1)
    why = (
        f"By step {step + 1} that order builds a table on {mine.cliques[step]}, larger than any that the other "
        f"needs. Its largest has k^{mine.width + 1} entries, and the other's k^{other.width + 1}."
    )
    return Judgement(0, why, lambda: draw.elimination_step(G, mine.order[: step + 1], 0.9))

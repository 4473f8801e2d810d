"""The largest cliques of an elimination, and the better of two orders."""

import re
from collections.abc import Sequence
from itertools import combinations

import networkx as nx

import pgmlib as pgm
from pgmlib import NodeSet, draw
from pgmlib.values import Node, in_order
from pgmlib.workbook.notation import Unreadable
from pgmlib.workbook.results import Judgement, listing


def absent_edge(G: nx.Graph, nodes: frozenset[Node]) -> tuple[Node, Node] | None:
    """Two of these nodes that are not adjacent, if there are any."""
    return next((pair for pair in combinations(in_order(nodes), 2) if not G.has_edge(*pair)), None)


def _left_over(G: nx.Graph, order: Sequence[Node]) -> set[frozenset[Node]]:
    """The mistaken reading: the largest cliques of the graphs that remain after each step."""
    H, cliques = nx.Graph(G), set()
    for node, fill in zip(order, pgm.eliminate(G, order).fill_by_step):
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
    left_over = _left_over(G, order)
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


def read_choice(text: str, orders: Sequence[str]) -> int:
    """Which of two orders is preferred: by its place, by its question's number, or spelled out."""
    text = text.lower()
    for i, (order, names) in enumerate(
        zip(orders, (r"first|1st|former|3\.1\.1", r"second|2nd|latter|3\.1\.2"))
    ):
        spelled = r"\W*".join(order[:3].lower()) + rf"(?:\W*[{order.lower()}](?![a-z]{{9}}))" + r"{0,6}\b"
        by_number = rf"(?:order(?:ing)?|option|number|no\.) ?\(?{i + 1}\b\)?|^\W*{i + 1}(?![\d]|\.\d)"
        text = re.sub(rf"\b(?:{names})\b|\b{spelled}|{by_number}", f" <{i}> ", text)
    praise = (
        r"i|we|prefer|choose|would|the|one|order|ordering|elimination|is|much|clearly|better|best|preferable|"
    )
    praise += r"preferred|cheaper|faster|more|efficient|of|in|from|question|wins|<\d>|than|to|over"
    for clause in (
        re.split(r"[,.;:(\n-]|\b(?:because|since|as|with|it)\b", text.lstrip("( "))[:1]
        + re.findall(r"\b(?:so|hence|thus|therefore)\b,?([^,.;]*)", text)[-1:]
    ):
        named = re.findall(r"<(\d)>", clause)
        words = re.sub(r"[^\w<> ]", " ", clause).split()
        if named and (len(set(named)) == 1 or {"than", "to", "over"} & set(words)):
            if all(re.fullmatch(praise, word) for word in words):
                return int(named[0])
            if all(re.fullmatch(f"{praise}|worse", word) for word in words):
                return 1 - int(named[0])
    named = re.findall(r"<(\d)>", text)
    if len(set(named)) == 1 and not re.search(
        r"\b(not|worse|larger|bigger|higher|slower|expensive|bad)\b|n't", text
    ):
        return int(named[0])
    raise Unreadable("it does not open by naming the order that you prefer")


def better_order(G: nx.Graph, orders: Sequence[str], said: int) -> Judgement:
    mine, other = (pgm.eliminate(G, orders[i]) for i in (said, 1 - said))
    if mine.width <= other.width:
        return Judgement(1, "Right. Your choice is marked; compare your reason with the solution's.")
    size, clique = mine.width + 1, mine.largest_cliques[0]
    why = (
        f"That order builds a table on {clique}: k^{size} entries, or {2**size} for binary variables. "
        f"The other never needs more than k^{other.width + 1}, or {2 ** (other.width + 1)}."
    )
    return Judgement(
        0, why, lambda: draw.elimination_step(G, mine.order[: mine.cliques.index(clique) + 1], 0.9)
    )

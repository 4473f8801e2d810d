"""I-equivalence: when two DAGs state the same independences."""

from itertools import combinations

import networkx as nx

from pgmlib.graphs.nodes import Node, NodeSet, in_order
from pgmlib.graphs.structure import families


def skeleton(G: nx.DiGraph) -> NodeSet:
    """The edges without their directions, each as a set of two nodes."""
    return NodeSet(NodeSet((parent, v)) for v, parents in families(G).items() for parent in parents)


def v_structures(G: nx.DiGraph) -> frozenset[tuple[Node, Node, Node]]:
    """Each (a, c, b) with a -> c <- b, whether or not a and b are adjacent, as in Koller and Friedman."""
    return NodeSet((a, c, b) for c, above in families(G).items() for a, b in combinations(in_order(above), 2))


def immoralities(G: nx.DiGraph) -> frozenset[tuple[Node, Node, Node]]:
    """The v-structures whose two parents are not adjacent."""
    return NodeSet((a, c, b) for a, c, b in v_structures(G) if not G.has_edge(a, b) and not G.has_edge(b, a))


def i_equivalent(G: nx.DiGraph, H: nx.DiGraph) -> bool:
    """Whether I(G) = I(H): the same nodes, skeleton and immoralities (Verma and Pearl, 1990)."""

    def unordered(D: nx.DiGraph) -> set[tuple[Node, frozenset[Node]]]:
        return {(c, frozenset((a, b))) for a, c, b in immoralities(D)}

    return skeleton(G) == skeleton(H) and set(G) == set(H) and unordered(G) == unordered(H)

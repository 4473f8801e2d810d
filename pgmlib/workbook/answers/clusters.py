"""A graph of clusters, with the sepsets that are written on its edges."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import networkx as nx

from pgmlib import NodeSet
from pgmlib.graphs.nodes import in_order
from pgmlib.workbook.answers import graphs
from pgmlib.workbook.answers.grammar import beyond_causes, second_answer
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable

_RULES = r"""
    answer: option (_OR option)*
    option: parts
    ?parts: part | parts _AND _HEADING? part -> join | parts _AND? sepsets -> join | labelled part -> join
    ?labelled: edge | parts _AND _HEADING? edge -> join | labelled edge -> join
    ?part: edge | chain -> bare | cluster -> lone | NAME "=" set -> named | pair ("=" _MEET)? _IS set -> given
    edge: chain _IS set | chain _OPEN _SEPSET? set _CLOSE | chain _OPEN _SEPSET _IS set _CLOSE
    sepsets: _SEPSETS set | _OPEN _SEPSETS set (_AND set)* _CLOSE
    chain: cluster (_LINK cluster)+ | _OPEN cluster "," cluster _CLOSE -> two
    pair: PAIR | "S" _OPEN cluster "," cluster _CLOSE
    ?cluster: NAME | set
    set: SEVERAL | ONE | _OPEN (SEVERAL | ONE) _CLOSE
    ONE: /(?<!\bNODE,)(?<!\bNODE, )\bNODE\b(?!,? ?(?:and )?NODE\b)/
    NAME: /\bc_?\{?\d\}?/
    PAIR: /\bs_?\{?\d,? ?\d\}?/
    _MEET: /c_?\{?\d\}? ?∩ ?c_?\{?\d\}?/
    _LINK: /<?-[- ]*(?:\[?\d\]? ?-+)?>?|∩|\bto\b/
    _IS: /[:=]|\b(?:by|via|with sepset|sepset)\b:?/
    _SEPSET: /\b(?:sepset|separator|s)\b/
    _SEPSETS: /\b(?:with )?(?:the )?(?:sepsets|separators)(?: are)?\b ?[:=]?\n?(?! ?[cs]_?\{?\d)/
    _HEADING: /\b(?:the )?(?:edges|sepsets(?=:?\s[cs]_?\{?\d)|(?:junction )?tree)(?: are| is)?\b:?\n?/
"""
_LEAD = f"{graphs.DRAWN} maximal maximum spanning cliques? clusters? nodes edges junction tree chain either"
Edge = frozenset[NodeSet]


class Clusters(NamedTuple):
    nodes: frozenset[NodeSet]
    sepsets: frozenset[tuple[Edge, NodeSet | None]]
    """Each edge, with the sepset that was written on it."""

    def graph(self) -> nx.Graph:
        U = nx.empty_graph(in_order(self.nodes))
        U.add_edges_from((*in_order(edge), {"sepset": sepset}) for edge, sepset in in_order(self.sepsets))
        return U

    def labelled(self) -> "Clusters":
        """With what its ends share on each edge that has no sepset."""
        filled = {(edge, sepset or NodeSet(frozenset.intersection(*edge))) for edge, sepset in self.sepsets}
        return Clusters(self.nodes, frozenset(filled))

    def __str__(self) -> str:
        edges = [
            graphs.dashed(edge) + f": {''.join(in_order(s or ()))}" * bool(s)
            for edge, s in in_order(self.sepsets)
        ]
        alone = self.nodes.difference(*(edge for edge, _ in self.sepsets))
        return ", ".join(edges + ["".join(in_order(cluster)) for cluster in in_order(alone)])


def _chain(first: Any, *rest: Any) -> list[tuple[Any, ...]]:
    """The edges of a chain. In `AB - B - BC`, a set that lies inside a neighbour and is the smallest is a sepset."""
    edges, sepset = [], None
    for item, after in zip(rest, [*rest[1:], None]):
        # A name stands for a cluster.
        ends: list[Any] = [end for end in (first, after) if not isinstance(end, str)]
        is_inner = after and not sepset and not isinstance(item, str)
        if (
            is_inner
            and all(len(item) < len(end) for end in ends)
            and (not ends or any(item < end for end in ends))
        ):
            sepset = item
        else:
            edges.append(("edge", first, item, sepset))
            first, sepset = item, None
    return edges


def _edge(chain: list[tuple[Any, ...]], sepset: NodeSet) -> list[tuple[Any, ...]]:
    """After one edge a set is its sepset; after a longer chain it opens the list of them."""
    return [(*chain[0][:3], sepset)] if len(chain) == 1 else [*chain, ("sepsets", sepset)]


def _assembled(parts: list[tuple[Any, ...]]) -> Clusters:
    names = {part[1]: part[2] for part in parts if part[0] == "name"}
    if any(isinstance(item, str) and item not in names for part in parts for item in part[1:]):
        raise Unreadable("it uses the name of a cluster without saying what that holds")
    edges: dict[Edge, NodeSet | None] = {}
    lone = set(names.values())
    listed: list[NodeSet] = []
    for what, *items in parts:
        items = [names.get(item, item) for item in items]
        if what == "edge":
            ends, sepset = frozenset(items[:2]), items[2]
            if len(ends) == 1 or (sepset and edges.get(ends) not in (None, sepset)):
                raise Unreadable("it joins a cluster to itself, or gives one edge two sepsets")
            edges[ends] = sepset or edges.get(ends)
        elif what == "sepsets" or (listed and what == "cluster"):
            listed += items
        elif what == "cluster":
            lone.add(items[0])
    shared = {edge: NodeSet(frozenset.intersection(*edge)) for edge in edges}
    singles = [NodeSet([node]) for sepset in listed for node in sepset]  # "B and C" was taken for one set
    if len(listed) == 1 and in_order(singles) == in_order(shared.values()):
        listed = singles
    if listed:  # in the order of the edges, unless they are just the right ones in another order
        if len(listed) != len(edges) or any(edges.values()):
            raise Unreadable("it does not say which two clusters each sepset joins")
        edges |= shared if in_order(listed) == in_order(shared.values()) else dict(zip(edges, listed))
    for cluster in in_order(lone.difference(*edges)):
        if any(cluster < end for edge in edges for end in edge):
            raise Unreadable(f"{cluster} could be a cluster or a sepset; put a sepset after a colon")
    return Clusters(frozenset(lone.union(*edges)), frozenset(edges.items()))


def _name(text: Any) -> Any:
    return re.sub(r"\D", "", text) if isinstance(text, str) else text


def cluster_graphs(nodes: Collection[str], is_tree: bool) -> Kind[tuple[Clusters, ...]]:
    """A sepset follows its edge, as in `AB-BC: B`, or sits in it, as in `AB -[B]- BC`. A tree needs none."""
    grammar = graphs.grammar_on(
        nodes,
        _RULES + graphs.OR,
        _LEAD,
        answer=lambda *options: tuple(sorted(set(options), key=str)),
        option=_assembled,
        join=lambda first, second: first + second,
        lone=lambda cluster: [("cluster", _name(cluster))],
        named=lambda name, cluster: [("name", _name(name), cluster)],
        given=lambda ends, sepset: [("edge", *ends, sepset)],
        pair=lambda *ends: tuple(map(_name, ends)) if len(ends) == 2 else tuple(_name(ends[0])),
        edge=_edge,
        sepsets=lambda *sets: [("sepsets", *sets)],
        chain=lambda *parts: _chain(*map(_name, parts)),
        two=lambda a, b: [("edge", _name(a), _name(b), None)],
        set=graphs.node_set,
    )

    def read(text: str) -> tuple[Clusters, ...]:
        said, reason = grammar.read(graphs.drawing_first(text))
        if is_tree and any(len(U.nodes) > 1 and not U.sepsets for U in said):
            raise Unreadable("it does not say which clusters are joined")
        is_whole = all(nx.is_connected(U.graph()) if is_tree else _has_every_sepset(U) for U in said)
        known = {part for U in said for edge, sepset in U.labelled().sepsets for part in (*edge, sepset)}
        for word in graphs.sets_named(reason, nodes) + re.findall(
            r"\b[CS]_?\{?\d|\b[A-Z]\b", beyond_causes(reason)
        ) * (not is_whole):
            if not is_whole or graphs.node_set(word) not in known:
                raise second_answer(word)
        return said

    def same(a: tuple[Clusters, ...], b: tuple[Clusters, ...]) -> bool:
        return {U.labelled() for U in a} == {U.labelled() for U in b} if is_tree else a == b

    example = "AB --- BC --- CD" if is_tree else "AB-BC: B, BC-CD: C"
    return Kind(read, lambda said: " or ".join(map(str, said)), example, same)


def _has_every_sepset(U: Clusters) -> bool:
    labelled = {edge for edge, sepset in U.sepsets if sepset}
    return all(frozenset([a, b]) in labelled for a in U.nodes for b in U.nodes if a != b and a & b)

"""Reading sets of nodes, edges, cluster graphs and pairs of DAGs from plain text. Nodes are single letters."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import Any

import networkx as nx

from pgmlib.values import NodeSet
from pgmlib.workbook.notation import Unreadable, quoted
from pgmlib.workbook.reading import REASONS

Chain = list[str]  # groups of letters that are joined by dashes
MAX_PAIR_NODES = 12

_FILLER = re.compile(
    r"\b(?:sizes?|width|weights?)\b[ =:]*(?:is |of )?\d*|\b[csh]_?\{?\d[\d,]*\}? ?[=:]|\bh\^?\*|\b(?:we|i) (?=\w{3})"
    r"|\ban? (?=edge|chord|link)|\b(?:the|largest|maximal|maximum|max|cliques?|clusters?|are|is|add|adds|added"
    r"|adding|edges?|chords?|links?|join|connect|marry|between|with|sepsets?|separators?|one|two|three|both|each"
    r"|only|just|of|new|moral|graph|junction|tree|chain|fill|via|nodes|variables|frozenset)\b:?|['\"]",
    re.IGNORECASE,
)
_LINK = r" ?(?:<?-+>?|∩) ?"


def _items(text: str, nodes: Collection[str]) -> list[list[Chain]]:
    """The items between commas, each as its chains. The reasons that may follow an answer are left out."""
    text = re.sub(r"\b([A-Za-z]) to ([A-Za-z])\b", r"\1-\2", text)
    answer = re.split(REASONS, text, flags=re.IGNORECASE)[0]
    first, *others = [
        part for part in re.split(r"\.(?:\s|$)|\n| - (?=[a-z]{3,} [a-z]{2})", answer) if part.strip()
    ] or [""]
    items = _sentence(first, nodes)
    for sentence in others:
        try:
            items += _sentence(sentence, nodes)
        except Unreadable:
            if not items or not re.search("[a-z]{2,} [a-z]{2,}", sentence):
                raise
            break
    if not items:
        raise Unreadable("it names no node")
    return items


def _sentence(text: str, nodes: Collection[str]) -> list[list[Chain]]:
    text = re.sub(r"\b(?:and|or)\b|&", " ,", _FILLER.sub(" ", text), flags=re.IGNORECASE)
    text = re.sub(" +", " ", text).upper()
    for word in re.findall(r"[^\s,;:=|()\[\]{}<>∩-]+", text):
        if not set(word) <= set(nodes) or len(set(word)) < len(word):
            raise Unreadable(f"{quoted(word)} is not a set of the nodes {', '.join(sorted(nodes))}")

    def run_together(match: re.Match[str]) -> str:
        for parts in [match[0]], match[0].split(" ,"), match[0].split(", "):  # A,B and A,C; or A,B, A,C
            groups = ["".join(filter(str.isalpha, part)) for part in parts]
            if all(len(set(group)) == len(group) for group in groups):
                return f" {', '.join(groups)} "
        raise Unreadable(f"{quoted(match[0])} repeats a node; put braces round each set")

    text = re.sub(r"[(\[{] ?\w\b(?:[ ,]+\w\b)*[ ,]*[)\]}]", run_together, text)  # {A, B}
    text = re.sub(_LINK, "-", re.sub(r"[()\[\]{}:=|\s]+", " ", text))
    for between in " ", "[ ,]+":  # A B, and then A, B; but not across the ends of edges, as in A-B, C-D
        text = re.sub(rf"(?<![\w-])\w(?:{between}\w(?![\w-]))+", run_together, text)
    items = [[chain.split("-") for chain in item.split()] for item in re.split("[,;]", text)]
    if any(not group.isalpha() for item in items for chain in item for group in chain):
        raise Unreadable("a dash in it joins nothing")
    return [item for item in items if item]


def node_sets(text: str, nodes: Collection[str]) -> frozenset[NodeSet]:
    """Sets such as `{A,B}, {B,C}`, `AB BC` or `(a, b) and (b, c)`."""
    chains = [chain for item in _items(text, nodes) for chain in item]
    groups = [["".join(chain)] if all(len(group) == 1 for group in chain) else chain for chain in chains]
    return NodeSet(NodeSet(group) for chain in groups for group in chain)


def edges(text: str, nodes: Collection[str]) -> frozenset[NodeSet]:
    """Undirected edges such as `A-B-C`, `AB, BC` or `(A, B)`; or `none`."""
    if re.match(
        r"(none|nothing|no (new |extra |added )?(edges?|chords?)|already|∅|\{ ?\}|\[ ?\])(?!\w)", text.lower()
    ):
        return NodeSet()
    found = []
    for chain in (chain for item in _items(text, nodes) for chain in item):
        pairs = [a + b for a, b in pairwise(chain)] or chain
        if any(len(set(pair)) != 2 or len(pair) != 2 for pair in pairs):
            raise Unreadable(f"{quoted('-'.join(chain))} is not an edge between two nodes")
        found += pairs
    return NodeSet(map(NodeSet, found))


def clusters(text: str, nodes: Collection[str]) -> nx.Graph:
    """A graph of clusters, each edge with the `sepset` that was given, or None.

    A sepset may follow its edge, as in `AB-BC: B`, or sit in it, as in `AB -[B]- BC`.
    """
    U = nx.Graph()
    for item in _items(text, nodes):
        last = None
        for chain in ([NodeSet(group) for group in chain] for chain in item):
            if last and len(chain) == 1:
                U.edges[last]["sepset"], last = chain[0], None
                continue
            between = [len(s) < min(len(a), len(b)) for a, s, b in zip(chain[::2], chain[1::2], chain[2::2])]
            sepsets = chain[1::2] if len(chain) % 2 and between and all(between) else []
            chain = chain[::2] if sepsets else chain
            U.add_nodes_from(chain)
            for i, last in enumerate(pairwise(chain)):
                if last[0] == last[1]:
                    raise Unreadable("it joins a cluster to itself")
                U.add_edge(*last, sepset=sepsets[i] if sepsets else None)
    return U


def alternatives(read: Callable[[str], Any], text: str) -> tuple[Any, ...]:
    """`B-E or A-C` is two answers."""
    text = re.sub(r"\b(either|alternatively|equally)\b", "", text, flags=re.IGNORECASE)
    first, *others = re.split(r"\bor\b", text, maxsplit=4, flags=re.IGNORECASE)
    in_reasons = re.search(rf"{REASONS}|\. ", first, re.IGNORECASE)
    return tuple(map(read, [first] if in_reasons else [first, *others]))


def pair_of_dags(text: str) -> tuple[nx.DiGraph, nx.DiGraph] | None:
    """Two graphs, as in `A->B, A->C versus B->A, A->C`, or None if the text does not hold two."""
    chains = list(re.finditer(r"\b\w+(?: ?(?:-+>|<-+) ?\w+)+", text.upper()))
    gaps = [text[a.end() : b.start()] for a, b in pairwise(chains)]
    for divider in r"(?i)\b(vs|versus|against|second|G_?\{?2)\b", r"[;\n|]", r"[^, ]":
        cuts = [i + 1 for i, gap in enumerate(gaps) if re.search(divider, gap)]
        if len(cuts) == 1 or len(chains) == 2:
            break
    else:
        return None
    pair = nx.DiGraph(), nx.DiGraph()
    for i, chain in enumerate(chains):
        parts = re.split(" ?(-+>|<-+) ?", chain[0])
        for a, arrow, b in zip(parts[::2], parts[1::2], parts[2::2]):
            for G in pair:
                G.add_nodes_from([a, b])
            pair[i >= (cuts or [1])[0]].add_edge(*((a, b) if ">" in arrow else (b, a)))
    if len(pair[0]) > MAX_PAIR_NODES:
        raise Unreadable(f"a pair of graphs may have at most {MAX_PAIR_NODES} nodes")
    return pair

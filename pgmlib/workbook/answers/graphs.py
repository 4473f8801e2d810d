"""Reading sets of nodes, edges, cluster graphs and pairs of DAGs from plain text. Nodes are single letters."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import Any

import networkx as nx

from pgmlib import NodeSet
from pgmlib.workbook.answers.notation import Unreadable, quoted
from pgmlib.workbook.answers.words import REASONS

Chain = list[str]  # groups of letters that are joined by dashes
MAX_PAIR_NODES = 12

_FILLER_WORDS = """
    the largest maximal maximum max clique cliques cluster clusters are is add adds added adding edge edges chord
    chords link links join connect marry between with sepset sepsets separator separators one two three both each
    only just of new moral graph junction tree chain fill via nodes variables frozenset think get got found have
    has need my there also then eliminate eliminating when after at from
"""
_FILLER = re.compile(
    rf"\b(?:{'|'.join(_FILLER_WORDS.split())})\b|['\"]"
    r"|\b(?:sizes?|width|weights?|step)\b[ =:]*(?:is |of )?\d*"  # size 4
    r"|\b[csh]_?\{?\d[\d,]*\}? ?[=:]|\bh\^?\*"  # C1 =, H*
    r"|\b(?:we|i) (?=[a-z]{3})(?![a-i]+\b)|\ban? (?=edge|chord|link)",  # I and A as words, and not as nodes
    re.IGNORECASE,
)
_LINK = r" ?(?:<?-+>?|∩) ?"


def _items(text: str, nodes: Collection[str]) -> list[list[Chain]]:
    """The items between commas, each as its chains. Remarks, and the reasons after an answer, are left out."""

    def has_prose(part: str) -> bool:
        return any(not set(word.upper()) <= set(nodes) for word in re.findall(r"\b[a-z]{2,}\b", part))

    def without_remark(match: re.Match[str]) -> str:
        return " " if has_prose(re.sub(r"sepsets?|and", "", match[0])) else match[0]

    text = re.sub(r"(?m)^ ?(?:[-*•]|\d[.)]) (?=\S)", "", text)  # the marks of a list
    text = re.sub(r"\([^()]*\)", without_remark, re.sub(r"\b([A-Za-z]) to ([A-Za-z])\b", r"\1-\2", text))
    answer = re.split(REASONS, text, flags=re.IGNORECASE)[0]
    items: list[list[Chain]] = []
    for sentence in re.split(r"\.(?:\s|$)|\n| - (?=[a-z]{3,} [a-z]{2})", answer):
        try:
            items += _sentence(sentence, nodes)
        except Unreadable:
            if not (items and len(sentence.split()) > 2 and has_prose(sentence)):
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
            advice = "put the answer first, and any reasons after a full stop"
            raise Unreadable(
                f"{quoted(word)} is not a set of the nodes {', '.join(sorted(nodes))} ({advice})"
            )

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
    text = re.sub(r"\b[A-Za-z] ?:", " ", text)  # a label, as in D: BDE
    chains = [chain for item in _items(text, nodes) for chain in item]
    groups = [["".join(chain)] if all(len(group) == 1 for group in chain) else chain for chain in chains]
    sets = [NodeSet(group) for chain in groups for group in chain]
    return NodeSet([found for found in sets if len(found) > 1] or sets)  # a lone node beside a set labels it


def edges(text: str, nodes: Collection[str]) -> frozenset[NodeSet]:
    """Undirected edges such as `A-B-C`, `AB, BC` or `(A, B)`; or `none`."""
    text = re.sub(r"(?i)^(?:none|nothing|no(?: \w+){0,2}) (?:other than|except|but|besides)\b", "", text)
    if re.match(
        r"(?i)(?:none|nothing|no (?:new |extra )?(?:edge|chord)s?|already|∅|\{ ?\}|\[ ?\])(?!\w)", text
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
    for item in _items(_spelled_out(text), nodes):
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
    if not U.edges and re.search("sepset|separator", text, re.IGNORECASE):
        raise Unreadable("it does not say which two clusters each sepset joins")
    return U


def _spelled_out(text: str) -> str:
    """The handout's notation: after `C1 = AB, C2 = BC`, `C1-C2` is an edge, and `S12 = B` gives its sepset."""
    clique = r"(?i)\bC_?\{?(\d)\}?"
    names = dict(re.findall(rf"{clique} ?= ?(\{{[^}}]*\}}|\([^)]*\)|\w+)", text))
    text = re.sub(r"(?i)\bS_?\{?(\d),? ?(\d)\}? ?=", r"C\1-C\2:", text) if names else text
    return re.sub(rf"{clique}(?!\}}? ?=)", lambda match: names.get(match[1], match[0]), text)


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

"""Sets of nodes, and lists of edges. Nodes are single letters."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise
from typing import Any

from pgmlib import NodeSet
from pgmlib.graphs.nodes import in_order
from pgmlib.workbook.answers.grammar import Grammar, beyond_causes, second_answer, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable, quoted

Sets = frozenset[NodeSet]

_SETS = r"""
    answer: (_NOTE _PAUSE?)? sets | _OPEN sets _CLOSE
    ?sets: set -> first | sets _AND? set -> more
    set: (_STEP | _NAME)? nodes _NOTE?
    _STEP: /(?:step \d+ ?[:,]? ?)?(?:(?:when |after )?eliminating |eliminate )?\bNODE(?: ?:| gives\b)|step \d+ ?:/
    _NAME: /\b(?:c_?\{?\d\}?|clique \d) ?[=:]/
    _NOTE: /\((?:(?:when|from|after|at|on|by|eliminating|step|of|size|nodes|variables)\b|[\d, ])*(?:NODE\b)?\)/
    nodes: SEVERAL | DASHED | _OPEN (SEVERAL | DASHED) _CLOSE
    DASHED: /\bNODE\b(?: ?-+ ?NODE\b)+/
"""
_EDGES = r"""
    answer: option (_OR option)* | option _OPEN _OR option _CLOSE
        | option _AND edge _WOULD_DO | option _OPEN edge _WOULD_DO _CLOSE
    ?option: _NONE -> none | (_NONE _BUT)? edges _ONLY? | _OPEN edges _CLOSE
    ?edges: edge -> first | edges (_AND _ALSO?)? edge -> more
    edge: CHAIN | TWO | _OPEN (TWO | CHAIN) _CLOSE
    CHAIN: /\bNODE\b(?: ?(?:<?-+>?|to|with) ?NODE\b)+/
    TWO: /\bNODE(?:, ?| and | )?NODE\b(?! ?[<-]+>? ?NODE\b)/
    _NONE: /\b(?:none|nothing|no(?: new| extra)? (?:edge|chord)s?)(?: (?:is |are )?(?:needed|added))?\b/
        | /∅|\{ ?\}|\[ ?\]|\balready (?:chordal|triangulated|moral)\b/
    _BUT: /\b(?:except|but|other than)\b/
    _ALSO: /\b(?:also|add|plus)\b/
    _WOULD_DO: /\b(?:(?:would )?also works?|(?:would )?works? (?:too|as well|equally well))\b/
    _ONLY: /\b(?:only|is added)\b/
"""
OR = r"""
    _OR: /[,;]? ?\b(?:or(?:,? (?:alternatively|equivalently|equally),?)?|alternatively,?)(?: add)?\b/
"""
DRAWN = r"graph see figure shown below drawn as follows [hut](?:\^?\{?\*\}?)?(?:\s?=)?"
_SETS_LEAD = (
    r"largest biggest maximal maximum max elimination cliques? two three created of sizes?(?:\s\d)? nodes"
)
_EDGES_LEAD = rf"""{DRAWN} add(?:s|ed|ing)? an?(?=\s[a-z]{{3}}) one single new extra only just undirected fill(?:-in)?
    edges? chords? between join connect marry moral(?:i[sz](?:ed|ing|ation))? triangulated chordal
    of enough need to must either"""


def grammar_on(nodes: Iterable[str], rules: str, lead: str, /, **build: Callable[..., Any]) -> Grammar:
    """A grammar in which NODE is one of these nodes, and SEVERAL is two or more: `ABC`, `A B C` or `A, B, C`."""
    several = r"""
    SEVERAL: /\b(?!(?-i:each|if|had|big|add|added)\b)NODE{2,}\b|\bNODE\b(?: NODE\b)+/
        | /\bNODE\b(?:, ?NODE\b)*(?:,? and NODE\b(?! ?[,-] ?NODE\b)|, ?NODE\b)/
    """
    return Grammar((rules + several).replace("NODE", f"[{''.join(sorted(nodes))}]"), lead, False, **build)


def letters(text: str) -> list[str]:
    return re.findall("[A-Z]", re.sub(r"\b(?:AND|TO|WITH)\b", "", text.upper()))


def node_set(text: str) -> NodeSet:
    if len(set(letters(text))) < len(letters(text)):
        raise Unreadable(f"{quoted(text)} repeats a node; put braces round each set")
    return NodeSet(letters(text))


def drawing_first(text: str) -> str:
    """Plain text in which a drawing, if there is just one, stands first: the words round it are its reason."""
    before, begin, rest = text.partition(r"\begin{tikzcd}")
    drawing, end, after = rest.partition(r"\end{tikzcd}")
    if not end or begin in after:
        return tidied(text)
    return f"{tidied(begin + drawing + end)}\n{tidied(before + after).strip(':')}".strip()


def sets_named(reason: str, nodes: Collection[str]) -> list[str]:
    """Whatever in a reason looks like a set of nodes, even a mistyped one."""
    node = f"[{''.join(nodes)}]"
    words = rf"\b(?:{node}{{2,}}|[A-Z]{{4,}}|(?!each)(?i:{node}{{4,}})|(?i:{node}(?:(?:, ?|-| ){node}\b){{2,}}))\b"
    return [
        word
        for word in re.findall(words, beyond_causes(reason))
        if len(set(letters(word))) == len(letters(word))
    ]


def node_sets(nodes: Collection[str]) -> Kind[Sets]:
    """Sets such as `{A,B}, {B,C}`, `AB BC` or `(a, b) and (b, c)`."""
    grammar = grammar_on(
        nodes,
        _SETS,
        _SETS_LEAD,
        nodes=node_set,
        first=lambda one: NodeSet([one]),
        more=lambda sets, one: sets | {one},
    )

    def read(text: str) -> Sets:
        said, reason = grammar.read(tidied(text))
        for word in sets_named(reason, nodes):
            if node_set(word) not in said:
                raise second_answer(word)
        return NodeSet(said)

    return Kind(read, lambda said: ", ".join(map(str, in_order(said))), "{A,B,C}, {B,C,D}")


def _edges(text: str) -> Sets:
    if any(a == b for a, b in pairwise(letters(text))):
        raise Unreadable(f"{quoted(text)} joins a node to itself")
    return frozenset(map(NodeSet, pairwise(letters(text))))


def dashed(edge: Iterable[Any]) -> str:
    """`A-B`, or `ABC-BCD` for an edge between clusters."""
    return "-".join("".join(in_order(end)) for end in in_order(edge))


def edge_lists(nodes: Collection[str], known: Sets) -> Kind[tuple[Sets, ...]]:
    """Edges such as `A-B-C`, `AB, BC` or `(A, B)`; or `none`. `B-E or A-C` is two answers.

    A reason may mention the `known` edges, which are there already.
    """
    grammar = grammar_on(
        nodes,
        _EDGES + OR,
        _EDGES_LEAD,
        answer=lambda *options: tuple(in_order(set(options))),
        none=frozenset,
        edge=_edges,
        more=frozenset.union,
    )
    node = f"[{''.join(nodes)}]"
    lone_edge = (
        rf"(?i)(?<![\w>-])(?<!- )(?:{node} ?-+ ?{node}|(?-i:{node}{{2}}))\b(?! ?-+ ?{node}\b)"
        rf"|(?:add|join|connect|marry|between|also) \(?{node}(?: and | to |, ?){node}\b"
    )

    def read(text: str) -> tuple[Sets, ...]:
        said, reason = grammar.read(drawing_first(text))
        for words in re.findall(lone_edge, beyond_causes(reason)):
            if frozenset(letters(words)[-2:]) not in known.union(*said):
                raise second_answer(words)
        return said

    def show(said: tuple[Sets, ...]) -> str:
        return " or ".join(", ".join(map(dashed, in_order(edges))) or "no edges" for edges in said)

    return Kind(read, show, "A-D, B-D (the added edges, or the whole graph; or none)")

"""A trail, and what its inner nodes do: `P-Q-R-S: Q fork blocks, R collider opened by T`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from pgmlib.workbook.answers.grammar import Grammar, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable

_RULES = r"""
    answer: "("? TRAIL (_PAUSED* verdict)? (_PAUSED | _SO | remark)*
    verdict: _IT_IS? state _AT _SEEN? shape? NODE (_LINK? fact)* -> remark
    remark: NODE _IS? fact (_LINK? fact)* | shape "at"? NODE (_LINK? fact)*
    ?fact: shape | state | _CAUSE NODE _SEEN? -> cause | SEEN -> seen
    shape: SHAPE
    state: STATE
    _IT_IS: /\b(?:(?:which|it) )?is\b/
    TRAIL: /\bLETTER(?: ?(?:<-+|-+>?) ?LETTER)+\b|\bLETTER(?:,? ?LETTER)+(?=\)? ?(?:[:;.\n]|$))/
    NODE: /\bLETTER\b(?! ?(?:<-|-+>|-\w))(?!(?<=(?-i:a)) (?:chain|fork|collider|descendant))/
    SHAPE: /\b(?:an? |the )?(?:chain|fork|collider|v-structure|common (?:cause|effect))(?: node)?\b/
    STATE: /\b(?:open(?:s|ed)?|active|activated|unblocked|(?:does )?not block(?:ed)?)\b/ _IT?
        | /\b(?:block(?:s|ed|ing)?|closed|inactive)\b/ _IT?
    _IT: / (?:it|the trail)\b/
    _CAUSE: /\b(?:by|because(?: of)?|since|as|via)(?: (?:its|the|(?-i:an?)))?(?: observed)?(?: descendant| child)?\b/
    _SEEN: SEEN
    SEEN: /\b(?:(?:because|since|as) it )?(?:is |an? |the )?(?:not |un)?observed\b/
    _IS: /\bis\b|[:=]/
    _LINK: /,? ?\b(?:and|so|but|which)(?: it)?(?: is)?\b|\bis\b|[,(]/
    _AT: /\b(?:at|by)\b/
    _PAUSED: /[,;:.\n()]|\band\b| -+ /
    _SO: /\b(?:(?:so|hence|thus) )?(?:(?:the trail|it|which) )?is (?:active|blocked)\b(?! (?:at|by))/
"""


class Role(NamedTuple):
    """What is said of one inner node. None stands for what is not said."""

    shape: str | None = None
    open: bool | None = None
    cause: str | None = None
    seen: bool | None = None


class Trail(NamedTuple):
    nodes: tuple[str, ...]
    arrows: tuple[tuple[str, str], ...]
    """The links that were written with a direction."""
    roles: dict[str, Role]


def _merged(node: str, *roles: Role) -> Role:
    fields = [set(values) - {None} for values in zip(Role(), *roles)]
    if any(len(values) > 1 for values in fields):
        raise Unreadable(f"it says two different things of {node}")
    return Role(*(min(values, default=None) for values in fields))


def _remark(*parts: str | Role) -> tuple[str, Role]:
    (node,) = (part.upper() for part in parts if isinstance(part, str))
    return node, _merged(node, *(part for part in parts if isinstance(part, Role)))


def _trail(text: str, *remarks: tuple[str, Role]) -> Trail:
    nodes, links = re.findall("[A-Z]", text.upper()), re.findall("<?-+>?", text)
    arrows = [
        (a, b) if ">" in link else (b, a) for a, b, link in zip(nodes, nodes[1:], links) if link.strip("-")
    ]
    roles = {node: _merged(node, *(role for v, role in remarks if v == node)) for node, _ in remarks}
    return Trail(tuple(nodes), tuple(arrows), roles)


def _shape(words: str) -> Role:
    patterns = {"chain": "chain", "fork": "fork|cause", "collider": ""}
    return Role(shape=next(name for name, pattern in patterns.items() if re.search(pattern, words.lower())))


def _shown(trail: Trail) -> str:
    parts = ["-".join(trail.nodes)]
    for node, role in trail.roles.items():
        state = None if role.open is None else "open" if role.open else "blocks"
        seen = None if role.seen is None else "observed" if role.seen else "unobserved"
        cause = role.cause and f"because of {role.cause}"
        parts.append(" ".join(filter(None, [node, seen, role.shape, state, cause])))
    return "; ".join(parts)


def trail(nodes: Collection[str]) -> Kind[Trail]:
    """The whole text is the answer, since any reason would say more about the nodes."""
    grammar = Grammar(
        _RULES.replace("LETTER", f"[{''.join(sorted(nodes))}]"),
        "only trail path",
        answer=_trail,
        remark=_remark,
        shape=_shape,
        state=lambda words: Role(open=not re.match("(?i)block|closed|inactive", words)),
        cause=lambda node: Role(cause=node.upper()),
        seen=lambda words: Role(seen=not re.search("(?i)not |un", words)),
    )

    def read(text: str) -> Trail:
        opening = re.match(r"\(?[A-Z](?: ?<?-+>? ?[A-Z]\b)+", text := tidied(text))
        if opening and (unknown := sorted(set(re.findall("[A-Z]", opening[0])) - set(nodes))):
            raise Unreadable(
                f"the network has no node {unknown[0]}; its nodes are {', '.join(sorted(nodes))}"
            )
        said, reason = grammar.read(text)
        if reason:
            raise Unreadable("it should hold only the trail, and a few words on each inner node")
        return Trail(*said)

    return Kind(read, _shown, "P-Q-R-S: Q fork blocks, R collider opened by T")

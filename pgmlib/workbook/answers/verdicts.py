"""True or false, with any reason; for some statements, also a pair of graphs that refutes them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from pgmlib.workbook.answers.grammar import Grammar, clauses, tidied
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable

MAX_PAIR_NODES = 12
Pair = tuple[str, str]  # each graph as `pgmlib.dag` reads it


class Claim(NamedTuple):
    """A verdict, a pair of graphs offered against the statement, or both."""

    verdict: bool | None
    pair: Pair | None = None
    text: str = ""
    """The whole answer as it was typed, with its reason."""


_VERDICT = r"""
    ?verdict: word _SCOPE? | _OPEN word _CLOSE
    word: [NOT] WORD | NOT_ALWAYS -> denial
    NOT: /\b(?:not|never)\b/
    NOT_ALWAYS: /\bnot (?:necessarily|always|in general)(?: true)?\b/
    WORD: /\b(?:true|false|yes|yep|no|nope|correct|incorrect|wrong|holds?|follows?|[tfyn])\b/
    _SCOPE: /\b(?:in general|as stated|as written|here)\b/
"""
_SEPARATION = r"""
    answer: verdict | separation
    separation: [ends] _ARE? [NOT] _HOW? STATE [given]
        | NODE _IS [NOT] _HOW? STATE _OF NODE [given] -> one_of_other
        | NODE [NOT] PERP NODE given "holds"? -> one_of_other
    ends: NODE "and" NODE
    given: _GIVEN _OPEN? NODE (_AND NODE)* _CLOSE?
    NODE: /\b[a-z]\b/
    STATE: /\b(?:independent|d-? ?separated|dependent|d-? ?connected)\b/
    PERP: /⊥+/
    _ARE: /\b(?:they are|they're|are)\b/
    _IS: /\bis\b/
    _OF: /\b(?:of|from|on|to)\b/
    _HOW: /\bconditionally\b/
    _GIVEN: /\b(?:given|by|conditioned on)\b|\|/
"""
_PAIR = r"""
    answer: verdict | pair | verdict _BREAK (_TAKE | _PAUSE)* pair -> both
    pair: _FIRST? graph [VERSUS] _SECOND graph _THEY? | _FIRST? graph (VERSUS | BESIDE) graph _THEY?
    ?graph: chains | _OPEN chains _CLOSE
    chains: CHAIN ("," CHAIN)*
    CHAIN: /\b[a-z]\d?\b(?: ?(?:-+>|<-+) ?[a-z]\d?\b)*|\b\w+(?: ?(?:-+>|<-+) ?\w+)+/
    VERSUS: /[,;]? ?\b(?:vs|versus|against)\b\.?/
    BESIDE: /,? ?\band\b|[;|\n]\n?/
    _FIRST: /\b(?:g|graph )_?\{?1?\}? ?[:=]/
    _SECOND: /[,;.]?\n? ?(?:and )?\b(?:g|graph )_?\{?2\}? ?[:=]/
    _BREAK: /[.,:;\n-]+|\b(?:because|since|as)\b/
    _TAKE: /\b(?:take|consider|compare|(?:a )?counter-?example(?: is)?|for (?:example|instance))\b/
        | /\b(?:e\.g\.?|the graphs|both)/
    _THEY: /\bare (?:both )?(?:i-equivalent|p-maps|perfect maps)\b/
"""
_LEAD = "statement claim verdict relation(?:\\s\\(\\d\\))? always does must be"


def _word(negated: str | None, word: str) -> Claim:
    return Claim(word.lower().startswith(("t", "y", "correct", "hold", "follow")) != bool(negated))


def _pair(first: str, between: str | None, second: str) -> Claim:
    nodes = [set(re.findall(r"\w+", graph)) for graph in (first, second)]
    if len(nodes[0] | nodes[1]) > MAX_PAIR_NODES:
        raise Unreadable(f"a pair of graphs may have at most {MAX_PAIR_NODES} nodes")
    is_plain = between is None or re.search("(?i)vs|versus|against", between)
    if "-" not in first + second or (nodes[0] != nodes[1] and not is_plain):
        raise Unreadable('it is not clear that these are two graphs; put "versus" between them')
    return Claim(None, (first, second))


def _grammar(rules: str, lead: str = "", **build: Callable[..., Any]) -> Grammar:
    return Grammar(
        rules + _VERDICT, f"{_LEAD} {lead}", True, word=_word, denial=lambda _: Claim(False), **build
    )


_PLAIN = _grammar("answer: verdict")
_WITH_PAIR = _grammar(
    _PAIR,
    "take consider counter-?example",
    pair=_pair,
    both=lambda verdict, pair: pair._replace(verdict=verdict.verdict),
    chains=lambda *chains: re.sub(" ?(<?)-+(>?) ?", r"\1-\2", ", ".join(chains).upper()),
)
# The other verdict is no contradiction where it is said of something else, such as the converse.
_ELSEWHERE = (
    r"\b(?:converse|reverse|direction|if|would|it'd|were|suppose|assum\w+|with|without|unless|which|thought)\b"
    r"|\bgiven nothing\b|^\W*(?:marginally|unconditionally)"
)
_MENTION = re.compile(r"(?<!\bthe )(?<!\ba )\b(not |never )?(?:always |necessarily )?(true|false)\b(?! that)")


def _read(grammar: Grammar, text: str) -> Claim:
    claim, reason = grammar.read(tidied(text))
    sentences = re.split(r"[.;!?]\s|\b(?:so|but|hence|thus|therefore)\b", reason.lower())
    here = ". ".join(re.split(_ELSEWHERE, sentence)[0] for sentence in sentences)
    others = [other.verdict for other in _restated(grammar, here)]
    others += [_word(*said).verdict for said in _MENTION.findall(here)]
    if any(other not in (None, bool(claim.verdict)) for other in others):
        raise Unreadable("it gives both verdicts")
    return claim._replace(text=text)


def _restated(grammar: Grammar, reason: str) -> Iterable[Claim]:
    """Clauses such as "no" or "they are independent". A lone letter in a reason is a node or a variable."""
    words = r"(?i)\b(?:yes|no|nope|wrong|incorrect|(?:in)?dependent|separated|connected)\b"
    return grammar.offered(". ".join(clause for clause in clauses(reason) if re.search(words, clause)))


def _shown(claim: Claim) -> str:
    verdict = [] if claim.verdict is None else [str(claim.verdict).lower()]
    pair = [" versus ".join(claim.pair).replace("->", "→").replace("<-", "←")] if claim.pair else []
    return "; ".join(verdict + pair)


def _kind(grammar: Grammar) -> Kind[Claim]:
    """Every statement shows the same form, for one that asked for a counterexample would give itself away."""
    return Kind(
        partial(_read, grammar), _shown, "true or false, then your reason", lambda a, b: a[:2] == b[:2]
    )


VERDICT, VERDICT_OR_PAIR = _kind(_PLAIN), _kind(_WITH_PAIR)


def separation(x: str, y: str, given: Iterable[str]) -> Kind[Claim]:
    """A verdict on whether x and y are d-separated, which may also be given as "(not) independent"."""

    def stated(ends: set[str] | None, negated: str | None, state: str, seen: set[str] | None) -> Claim:
        if ends not in (None, {x, y}) or seen not in (None, set(given)):
            raise Unreadable("it speaks of other nodes than the question does")
        return Claim(bool(re.search("(?i)independent|separated|⊥", state)) != bool(negated))

    def nodes(*names: str) -> set[str]:
        return {name.upper() for name in names}

    def one_of_other(a: str, negated: str | None, state: str, b: str, seen: set[str] | None) -> Claim:
        return stated(nodes(a, b), negated, state, seen)

    return _kind(_grammar(_SEPARATION, separation=stated, one_of_other=one_of_other, ends=nodes, given=nodes))

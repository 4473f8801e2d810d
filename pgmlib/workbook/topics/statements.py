"""True or false, for every distribution: theorems, and statements that a pair of graphs refutes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations, permutations

import networkx as nx
import numpy as np

import pgmlib as pgm
from pgmlib import draw
from pgmlib.draw.layout import layout
from pgmlib.graphs.nodes import in_order
from pgmlib.workbook.answers.notation import Unreadable, listing
from pgmlib.workbook.answers.verdicts import VERDICT, VERDICT_OR_PAIR, Claim
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.topics.drafts import written

RIGHT = Judgement(1, "The verdict is right.")
Refuter = Callable[[nx.DiGraph, nx.DiGraph], tuple[bool, str]]  # is this pair a counterexample, and why


def theorem(reason: str) -> Task:
    """A true statement about every distribution. No search could settle it, so a doubter is given the reason."""
    doubted = Judgement(0, reason, slip="theorem denied")
    return Task(VERDICT, lambda claim: RIGHT if claim.verdict else doubted, by_hand="the justification")


def extra_independence() -> Task:
    """True or false: an I-map can miss an independence."""

    def judge(claim: Claim) -> Judgement:
        G, coins = pgm.dag("A->B"), pgm.Factor("AB", np.ones((2, 2)))
        extra = pgm.independences(coins) - pgm.independences(G)
        if claim.verdict == (pgm.is_imap(G, coins) and bool(extra)):
            return RIGHT
        why = f"A→B asserts nothing, so it is an I-map for two independent coins; yet they have {listing(extra)}."
        title = "an I-map for two independent coins"
        return Judgement(0, why, lambda: draw.network(G, title), "I-map taken for a perfect map")

    return Task(VERDICT, judge, by_hand="the justification")


def about_pairs(refutes: Refuter, remark: str = "") -> Task:
    """A statement about two graphs. The student may offer a pair against it."""
    return Task(VERDICT_OR_PAIR, partial(_judge_pair, refutes, remark), by_hand="the justification")


def about_v_structures() -> Task:
    """I-equivalence by skeleton and v-structures. With immoralities in their place it is a theorem."""
    task = about_pairs(
        same_v_structures,
        "\nTwo definitions are in use. For Koller and Friedman, and so here, a v-structure is any X→Z←Y, even "
        "with X and Y adjacent. An immorality is one whose X and Y are not adjacent.",
    )
    other_meaning = re.compile(
        r"(?i)immoral|unshielded|unmarried|uncoupled"
        r"|(?:non-?|not |n't )(?:directly |be )?(?:adjacent|joined|connected|married)"
        r"|no (?:direct |covering )?edge (?:between|join|connect)"
    )

    def read(text: str) -> Claim:
        try:
            return task.kind.read(text)
        except Unreadable:
            if other_meaning.search(text):  # as in "true if it means immoralities"
                return Claim(None, None, text)
            raise

    def judge(claim: Claim) -> Judgement:
        judgement = task.judge(claim)
        if not judgement.share and other_meaning.search(claim.text):
            why = (
                "You speak of immoralities, whose parents are not adjacent. With those the statement is a theorem, "
                "and with the v-structures of the question it is false. A person will mark this answer."
            )
            return Judgement(
                None, why, slip="immoralities meant", review="it may mean immoralities; see the errata"
            )
        advice = "With immoralities the statement is a theorem. If you meant those, say so, and a person will mark it."
        return judgement._replace(advice=advice) if claim.verdict else judgement

    return replace(task, kind=replace(task.kind, read=read), judge=judge)


def _false_claim(G: nx.DiGraph, truth: nx.DiGraph) -> str:
    """A local independence of G that `truth` lacks, or nothing if G is an I-map for it."""
    lacking = [claim for claim in pgm.local_independences(G) if not pgm.d_separated(truth, *claim)]
    return str(in_order(lacking)[0]) if lacking else ""


def _not_equivalent(G: nx.DiGraph, H: nx.DiGraph) -> str:
    which, claim = ("first", _false_claim(G, H)) if _false_claim(G, H) else ("second", _false_claim(H, G))
    return f"they are not I-equivalent: only the {which} asserts {claim}"


def same_v_structures(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    differ = in_order(pgm.v_structures(G) ^ pgm.v_structures(H))
    if not pgm.i_equivalent(G, H):
        what = "v-structures" if pgm.skeleton(G) == pgm.skeleton(H) else "skeletons"
        return False, f"{_not_equivalent(G, H)}. Their {what} differ too, just as the statement predicts"
    if not differ:
        return False, "they are I-equivalent, but they also have the same skeleton and the same v-structures"
    a, c, b = differ[0]
    return True, f"they are I-equivalent, yet only one of them has the v-structure {a}→{c}←{b}"


def fewest_edges(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    small, large = sorted((G, H), key=nx.number_of_edges)
    sizes = small.number_of_edges(), large.number_of_edges()
    setting = "take a distribution with just the independences of the smaller graph; the larger graph"
    if sizes[0] == sizes[1]:
        return False, "they have equally many edges, so the premise that one has fewer fails"
    if claim := _false_claim(large, small):
        return False, f"{setting} is not an I-map for it, since it asserts {claim}"
    for a, b in large.edges:
        if not _false_claim(nx.restricted_view(large, [], [(a, b)]), small):
            return False, f"{setting} is an I-map but not a minimal one, since {a}→{b} can be deleted"
    return True, f"{setting} is an I-map for it and can spare none of its {sizes[1]} edges, so it is minimal"


def unique_map(G: nx.DiGraph, H: nx.DiGraph) -> tuple[bool, str]:
    if set(G.edges) == set(H.edges):
        return False, "they are the same graph"
    if not pgm.i_equivalent(G, H):
        return False, f"{_not_equivalent(G, H)}. So no distribution has both as P-maps"
    return True, "they differ but assert the same independences, so wherever one is a P-map the other is too"


def _pairs() -> Iterator[tuple[nx.DiGraph, nx.DiGraph]]:
    """Pairs of small DAGs; those on three nodes come with the densest first."""
    yield from combinations(pgm.all_dags("AB"), 2)
    yield from permutations(sorted(pgm.all_dags("ABC"), key=nx.number_of_edges, reverse=True), 2)


@cache
def _counterexample(refutes: Refuter) -> tuple[nx.DiGraph, nx.DiGraph] | None:
    return next((pair for pair in _pairs() if refutes(*pair)[0]), None)


def _judge_pair(refutes: Refuter, remark: str, claim: Claim) -> Judgement:
    found = _counterexample(refutes)
    if claim.verdict and found:
        why = f"Here is a counterexample. The graphs are ({written(found[0])}) and ({written(found[1])})"
        why = f"{why}: {refutes(*found)[1]}. {remark}".strip()
        return Judgement(0, why, partial(side_by_side, found), "counterexample missed")
    right = claim.verdict == (found is None)
    opening = f"{RIGHT.why} " * right
    if not claim.pair:
        return Judgement(right, opening.strip())
    try:
        pair = [pgm.dag(text) for text in claim.pair]
    except ValueError as error:
        why = f"{opening}Your pair is not a counterexample: one graph is {error}."
        return Judgement(right, why, slip="pair is no counterexample")
    for G, other in permutations(pair):
        G.add_nodes_from(other)
    works, why = refutes(*pair)
    why = f"{opening}Your pair is {'a' if works else 'not a'} counterexample: {why}."
    return Judgement(
        right or works, why, partial(side_by_side, pair), "" if works else "pair is no counterexample"
    )


def side_by_side(pair: Sequence[nx.DiGraph]) -> draw.Picture:
    places = layout(nx.complete_graph(in_order(pair[0])))
    return draw.together(*(draw.network(G, title, pos=places) for G, title in zip(pair, ("first", "second"))))

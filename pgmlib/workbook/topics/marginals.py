"""The marginals of a pairwise tree of binary variables."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import networkx as nx

import pgmlib as pgm
from pgmlib import draw
from pgmlib.graphs.nodes import Node, in_order
from pgmlib.workbook.answers.notation import listing
from pgmlib.workbook.answers.numbers import Number, numbers
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.topics.quantities import Mistake, judge_numbers


def marginals(factors: Sequence[pgm.Factor], evidence: Mapping[Node, int], places: Any) -> Task:
    """p(v = 0) for each variable that is not observed."""
    tree = nx.Graph([(*f.scope, {"factor": f}) for f in factors])
    asked = [v for v in in_order(tree) if v not in evidence]
    names = [f"p({v}=0)" for v in asked]
    axes = [
        {v: rf"{v}|^[pb]{v[1:]}" for v in asked},
        {f"state {s}": rf"x\d?={s}|\({s}\)|^(?:state)?{s}:" for s in (0, 1)},
    ]

    def from_evidence(v: Node) -> Fraction:
        """The weight of v = 0 if flat messages are left out, as by someone who rescales them to 1."""
        edges = {edge for seen in evidence for edge in nx.utils.pairwise(nx.shortest_path(tree, seen, v))}
        beliefs = pgm.sum_product([tree.edges[edge]["factor"] for edge in in_order(edges)], evidence)
        return beliefs.marginals[v][0] * beliefs.z

    def judge(said: Sequence[Number]) -> Judgement:
        beliefs, prior = pgm.sum_product(factors, evidence), pgm.sum_product(factors)
        truths = [beliefs.marginals[v][0] for v in asked]
        unnormalised = "not normalised", "not normalising: divide by the sum over both states"
        mistakes = [
            Mistake("states exchanged", "giving state 1 in place of state 0", [1 - p for p in truths]),
            Mistake(*unnormalised, [p * beliefs.z for p in truths]),
            Mistake(*unnormalised, list(map(from_evidence, asked))),
            Mistake("evidence left out", "leaving out the evidence", [prior.marginals[v][0] for v in asked]),
        ]
        checks = [
            "No probability exceeds 1: divide by the sum over both states."
            if number.value > 1
            else f"Check what {v} hears from {listing(in_order(tree[v]))}; then multiply and normalise."
            for v, number in zip(asked, said)
        ]
        judgement = judge_numbers(dict(zip(names, truths)), mistakes, checks, said)
        wrong = [v for v, number, truth in zip(asked, said, truths) if not number.fits(truth)]
        marks: Any = {
            "flagged": wrong[:1],
            "arrows": {(u, v): "?" for v in wrong[:1] for u in in_order(tree[v])},
        }
        title = f"the messages that {wrong[0]} hears" if wrong else ""
        if judgement.slip == mistakes[-1].slip:
            marks = {"flagged": list(evidence), "arrows": {(u, v): "?" for u in evidence for v in tree[u]}}
            title = "the message from the evidence"
        elif judgement.slip != "wrong value":  # the messages were right, so a picture of them would mislead
            return judgement
        return judgement._replace(
            draw=lambda: draw.network(tree, title, pos=places, observed=list(evidence), unit=0.7, **marks)
        )

    return Task(numbers(names, "0.25, 2/7, 0.333", axes), judge, {"factors": factors, "evidence": evidence})

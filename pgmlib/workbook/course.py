"""The course: each question's number, and its `Task`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pgmlib.workbook import models
from pgmlib.workbook.answers.notation import from_latex
from pgmlib.workbook.handin.program import judging
from pgmlib.workbook.steps.models.discrete import INTERSECTION, NETWORK
from pgmlib.workbook.steps.models.em import LEARNING
from pgmlib.workbook.steps.models.hmm import INFERENCE
from pgmlib.workbook.steps.models.messages import CHAIN, MAX_SUM, PAIRWISE, SUM_PRODUCT
from pgmlib.workbook.steps.models.regression import GAUSSIAN, MOMENTS
from pgmlib.workbook.task import Result, Task
from pgmlib.workbook.texts import Question, question, questions
from pgmlib.workbook.topics import (
    elimination,
    junction,
    marginals,
    proofs,
    separation,
    statements,
    treewidth,
    viterbi,
)

_ENTRIES = {
    "1.1": proofs.with_steps(
        statements.theorem(
            "The premises give P(a|b) = P(a|b,c) = P(a|c), and positivity makes that hold for every b and c. "
            "So P(a|b) cannot depend on b, nor P(a|c) on c. Three copies of one coin would break this, but they "
            "are not positive."
        ),
        INTERSECTION,
    ),
    "1.2": proofs.with_steps(separation.separated(models.NETWORK, "E", "C", ["B"]), NETWORK),
    "1.3": proofs.with_steps(separation.separated(models.NETWORK, "A", "E", ["C"]), NETWORK),
    "1.4": statements.theorem(
        "If Z d-separates X from Y, the factors of their ancestors fall into two groups that share only Z, and that "
        "is independence. Try it on A→B→C, given B. What can fail is the converse, that every independence shows in "
        "the graph."
    ),
    "1.5": statements.theorem(
        "Each local statement is itself a d-separation: an observed parent blocks a trail that leaves through it, "
        "and a collider blocks one that leaves through a child. So whatever meets all of I(G) meets the local ones."
    ),
    "1.6": statements.theorem(
        "Write the chain rule with parents before children. Each node is then conditioned only on non-descendants, "
        "and its local independence drops all but the parents. For A→B→C, P(a) P(b|a) P(c|a,b) loses the last a."
    ),
    "1.7": statements.extra_independence(),
    "1.8": statements.about_v_structures(),
    "1.9": statements.about_pairs(
        statements.fewest_edges, "Minimal means that no edge can go, not that none has fewer."
    ),
    "1.10": statements.about_pairs(statements.unique_map),
    "2.1": proofs.derivation(MOMENTS),
    "2.2": proofs.derivation(MOMENTS),
    "2.3": proofs.derivation(GAUSSIAN),
    "3.1.1": elimination.largest_cliques(models.GRID, models.ORDERS[0]),
    "3.1.2": elimination.largest_cliques(models.GRID, models.ORDERS[1]),
    "3.1.3": elimination.better_order(models.GRID, dict(zip(["3.1.1", "3.1.2"], models.ORDERS))),
    "3.1.4": treewidth.grid_bound(),
    **junction.stages(models.JUNCTION_NETWORK, ["3.2.1", "3.2.2", "3.2.3", "3.2.4"]),
    "4.1": proofs.derivation(LEARNING),
    "4.2": proofs.derivation(LEARNING),
    "4.3": proofs.derivation(INFERENCE),
    "4.4": proofs.derivation(INFERENCE),
    "4.5": replace(judging.baum_welch(), mathematics=INFERENCE._replace(symbolic=None)),
    "5.1": proofs.derivation(CHAIN),
    "5.2": marginals.marginals(models.PAIRWISE, models.PAIRWISE_EVIDENCE, models.PAIRWISE_PLACES),
    "5.3": proofs.proof(PAIRWISE),
    "5.4": proofs.derivation(SUM_PRODUCT),
    "5.5": viterbi.best_path(models.ICE_CREAM, models.symbols(models.DIARIES["5.5"])),
    "5.6": proofs.proof(MAX_SUM),
    "5.7": viterbi.best_path(models.ICE_CREAM, models.symbols(models.DIARIES["5.7"])),
    "5.8": viterbi.best_path(models.ICE_CREAM, models.symbols(models.DIARIES["5.8"])),
}


def _placed(task: Task, q: Question) -> Task:
    """A task with the number, points and rubric of its text. A machine awards all that no person does."""
    points = q.points if q.is_homework and not task.by_hand else task.points
    task = replace(task, name=q.number, points=points, hand_points=max(q.points - points, 0))
    return replace(task, rubric=q.rubric, hint=from_latex(q.hints[0]) if q.hints else "")


TASKS = {number: _placed(_ENTRIES[number], q) for number, q in questions().items()}


def task(number: Any) -> Task:
    """The task of a question. An unknown number raises ValueError."""
    return TASKS[question(number).number]


def mark(number: str, answers: Mapping[str, str]) -> Result:
    """Mark one question. `answers` holds all that the student has typed, since a task may build on others."""
    own = task(number)
    earlier = [TASKS[before].said(answers.get(before, "")) for before in own.builds_on]
    return own.mark(answers.get(own.name, ""), *earlier)


def totals(results: Iterable[Result]) -> dict[str, dict[str, float]]:
    """For the homework and for the lecture: checked points, their maximum, and the points left for a person."""
    sums = {part: {"points": 0.0, "out_of": 0.0, "left_to_mark": 0.0} for part in ("homework", "lecture")}
    for result in results:
        if q := questions().get(result.question):
            part = sums["homework" if q.is_homework else "lecture"]
            part["points"] = round(part["points"] + result.points, 2)
            part["out_of"] += result.out_of
            part["left_to_mark"] += max(q.points - result.out_of, 0)
    return sums

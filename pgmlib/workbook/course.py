"""The course: each question's number, and its `Task`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pgmlib.workbook import models
from pgmlib.workbook.handin.program import judging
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
    "1.1": statements.theorem(
        "The premises give P(a|b) = P(a|b,c) = P(a|c), and positivity makes that hold for every b and c. So P(a|b) "
        "cannot depend on b, nor P(a|c) on c. Three copies of one coin would break this, but they are not positive."
    ),
    "1.2": separation.separated(models.NETWORK, "E", "C", ["B"]),
    "1.3": separation.separated(models.NETWORK, "A", "E", ["C"]),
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
    "2.1": proofs.proof(),
    "2.2": proofs.proof(),
    "2.3": proofs.proof(),
    "3.1.1": elimination.largest_cliques(models.GRID, models.ORDERS[0]),
    "3.1.2": elimination.largest_cliques(models.GRID, models.ORDERS[1]),
    "3.1.3": elimination.better_order(models.GRID, dict(zip(["3.1.1", "3.1.2"], models.ORDERS))),
    "3.1.4": treewidth.grid_bound(),
    **junction.stages(models.JUNCTION_NETWORK, ["3.2.1", "3.2.2", "3.2.3", "3.2.4"]),
    "4.1": proofs.proof(),
    "4.2": proofs.proof(),
    "4.3": proofs.proof(),
    "4.4": proofs.proof(),
    "4.5": judging.baum_welch(),
    "5.1": proofs.proof(),
    "5.2": marginals.marginals(models.PAIRWISE, models.PAIRWISE_EVIDENCE, models.PAIRWISE_PLACES),
    "5.3": proofs.proof(),
    "5.4": proofs.proof(),
    "5.5": viterbi.best_path(models.ICE_CREAM, models.symbols(models.DIARIES["5.5"])),
    "5.6": proofs.proof(),
    "5.7": viterbi.best_path(models.ICE_CREAM, models.symbols(models.DIARIES["5.7"])),
    "5.8": viterbi.best_path(models.ICE_CREAM, models.symbols(models.DIARIES["5.8"])),
}


def _placed(task: Task, q: Question) -> Task:
    """A task with the number, points and rubric of its text. A machine awards all that no person does."""
    points = q.points if q.is_homework and not task.by_hand else task.points
    return replace(task, name=q.number, points=points, hand_points=max(q.points - points, 0), rubric=q.rubric)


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

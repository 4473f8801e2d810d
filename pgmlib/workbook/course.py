"""The course: each question's number, and its `Task`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from pgmlib import eliminate
from pgmlib.workbook import models
from pgmlib.workbook.answers.notation import from_latex, listing
from pgmlib.workbook.handin.program import judging
from pgmlib.workbook.steps.models.discrete import INTERSECTION, NETWORK
from pgmlib.workbook.steps.models.em import LEARNING
from pgmlib.workbook.steps.models.hmm import INFERENCE
from pgmlib.workbook.steps.models.messages import CHAIN, MAX_SUM, PAIRWISE, SUM_PRODUCT
from pgmlib.workbook.steps.models.regression import GAUSSIAN, MOMENTS
from pgmlib.workbook.task import CORRECT, INCORRECT, PARTIAL, SELF_ASSESS, Result, Task
from pgmlib.workbook.texts import Question, asked, questions
from pgmlib.workbook.topics import (
    checkpoints,
    counterexamples,
    elimination,
    junction,
    marginals,
    proofs,
    separation,
    statements,
    treewidth,
    viterbi,
)
from pgmlib.workbook.topics.counterexamples import against, pair
from pgmlib.workbook.topics.formulas import formula, of_few_variables, probability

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


_BLOCKS, _PRECISIONS = "Σ_aa Σ_ab Σ_ba Σ_bb", "Θ_ii Θ_ij Θ_ji Θ_jj"
_POTENTIAL = "ψ_t = p(x_{1:t}, z_{1:t}) / p(x_{1:t-1}, z_{1:t-1})"
_MOVES = r"$w_{ij} = E_{\hat p}[\sum_{t=2}^T \xi(z_{t-1,i}, z_{tj})]$"
_SIDES = r"""
$L_i(x_i) = \sum_{x_1, \dots, x_{i-1}} \psi_1 \cdots \psi_{i-1}$
$R_i(x_i) = \sum_{x_{i+1}, \dots, x_d} \psi_i \cdots \psi_{d-1}$
"""

_CHECKPOINTS = {  # one that offers numbered options needs no entry
    "1.1a": counterexamples.intersection(),
    "1.2a": separation.deciding_trail(models.NETWORK, "E", "C", ["B"]),
    "1.3a": separation.deciding_trail(models.NETWORK, "A", "E", ["C"]),
    "1.4a": pair(against(counterexamples.factorises, counterexamples.meets_global)),
    "1.5a": pair(against(counterexamples.meets_global, counterexamples.meets_local)),
    "1.6a": pair(against(counterexamples.meets_local, counterexamples.factorises)),
    "1.7a": pair(counterexamples.hides_an_independence),
    "1.8a": pair(statements.same_v_structures),
    "1.9a": pair(statements.fewest_edges),
    "1.10a": pair(statements.unique_map),
    "2.1a": formula(MOMENTS, "B", _BLOCKS),
    "2.1b": formula(MOMENTS, "e", f"B X_a X_b μ_a μ_b {_BLOCKS}"),
    "2.1c": formula(MOMENTS, "Cov[e, e]", _BLOCKS),
    "2.1d": formula(MOMENTS, "Θ_aa", _BLOCKS),
    "2.2a": formula(MOMENTS, "R_ij", "Var Cov"),
    "2.2b": formula(MOMENTS, "Var[e_i]", _PRECISIONS),
    "2.2c": formula(MOMENTS, "Cov[e_i, e_j]", _PRECISIONS),
    "2.3b": formula(GAUSSIAN, "∂/∂x_i (∂/∂x_j log p(x))", _PRECISIONS),
    "2.3c": formula(GAUSSIAN, "Cov[X_a | X_b]", "Θ"),
    "3.1.3a": checkpoints.counts(
        ["first order", "second order"],
        lambda: [3 ** (eliminate(models.GRID, order).width + 1) for order in models.ORDERS],
    ),
    "3.1.4a": treewidth.narrowest_order(4),
    "4.1b": formula(LEARNING, "log p(x_{1:T}, z_{1:T})", "z π a f"),
    "4.1c": formula(LEARNING, "E_q[z_{ti}]", "γ ξ"),
    "4.1d": formula(LEARNING, "E_q[z_{t-1,i} z_{tj}]", "γ ξ"),
    "4.2a": formula(LEARNING, "∂F/∂a_ij", "ξ a"),
    "4.2b": formula(LEARNING, "a_ij^*", "w", where=_MOVES),
    "4.2c": formula(LEARNING, "log f(x_t; φ_i)", "x μ σ K π"),
    "4.2d": formula(LEARNING, "∂F/∂μ_i", "γ x μ σ"),
    "4.3a": formula(INFERENCE, "ψ_t", "p", _POTENTIAL, of_few_variables),
    "4.3b": probability(INFERENCE, "α(z_t)"),
    "4.3c": probability(INFERENCE, "β(z_t)"),
    "4.3d": probability(INFERENCE, "c(z_{t-1}, z_t)"),
    "4.4a": probability(INFERENCE, "r_1 ⋯ r_t"),
    "4.4b": probability(INFERENCE, "α̂(z_t)"),
    "4.4c": probability(INFERENCE, "d_t", where="d_t = r_t"),
    "5.1a": formula(CHAIN, "L_{i+1}(x_{i+1})", "L_i ψ", where=_SIDES),
    "5.1b": formula(CHAIN, "p(x_i)", "L R Z", where=_SIDES),
    "5.1c": checkpoints.counts(["messages", "multiplications"], lambda: [2 * (20 - 1), 10**2]),
    "5.3b": checkpoints.counts(["states"], lambda: [2 * 3 * 4]),
    "5.4a": formula(SUM_PRODUCT, "m_{f_{24} → X_2}(x_2)", "f"),
    "5.4b": formula(SUM_PRODUCT, "m_{f_{123} → X_1}(x_1)", "f"),
    "5.4c": formula(SUM_PRODUCT, "p(x_1)", "m μ f Z"),
    "5.6a": counterexamples.tie(),
    "5.6b": formula(MAX_SUM, "m_{f_{123} → X_1}(x_1)", "f"),
}


def _placed(task: Task, q: Question) -> Task:
    """A task with the number, points and rubric of its text. A machine awards all that no person does."""
    points = q.points if q.is_homework and not task.by_hand else task.points
    task = replace(task, name=q.number, points=points, hand_points=max(q.points - points, 0))
    return replace(task, rubric=q.rubric, hint=from_latex(q.hints[0]) if q.hints else "")


def _with_checkpoints(q: Question) -> Iterator[Task]:
    """A question's task and then those of its checkpoints, each of which points to what comes next."""
    numbers = [own.number for own in q.checkpoints]
    stuck = f'If you are stuck, hint("{q.number}") gives a hint.'
    onward = (
        f'Test your reasoning at {listing(numbers)}; checkpoints("{q.number}") shows them.' if numbers else ""
    )
    wrong = dict.fromkeys([INCORRECT, PARTIAL], f"{stuck} {onward}".strip())
    yield replace(_placed(_ENTRIES[q.number], q), pointers={CORRECT: onward, SELF_ASSESS: onward, **wrong})
    for own, following in zip_longest(q.checkpoints, numbers[1:]):
        task = checkpoints.explained(_CHECKPOINTS.get(own.number) or checkpoints.choice(own), own)
        onward = f"Next is {following}." if following else f"That was the last checkpoint of {q.number}."
        yield replace(task, pointers={CORRECT: onward, INCORRECT: stuck, PARTIAL: stuck})


TASKS = {task.name: task for q in questions().values() for task in _with_checkpoints(q)}


def task(number: Any) -> Task:
    """The task of a question or a checkpoint. An unknown number raises ValueError."""
    return TASKS[asked(number).number]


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

"""The course: each question's number, and its `Task`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pgmlib.workbook import models
from pgmlib.workbook.answers import formulas, graphs, numbers, words
from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.answers.notation import Unreadable, plain, uncommented
from pgmlib.workbook.handin.program import judging
from pgmlib.workbook.task import Judgement, Result, Task
from pgmlib.workbook.texts import Question, question, questions
from pgmlib.workbook.topics import bounds, cliques, junction, proofs, statements, values


def Checker(read: Callable[[str], Any], judge: Callable[..., Judgement], example: str) -> Task:
    def reading(text: str) -> Any:
        if len(text) > 10_000:
            raise Unreadable("it is longer than 10,000 characters")
        if "\ufffd" in text:
            raise Unreadable("it holds a character that was not saved as UTF-8")
        return read(plain(uncommented(text)))

    return Task(Kind(reading, lambda said: "", example), judge)


def _true_or_false(judge: Callable[[Any], Judgement], read: Callable[[str], Any] = words.verdict) -> Task:
    pairs = (
        ""
        if read is words.verdict
        else "; a pair of graphs may follow, as in P->Q->R versus Q->P, Q->R, P->R"
    )
    return replace(
        Checker(read, judge, f"true or false, then your reason{pairs}"), by_hand="the justification"
    )


def _theorem(holds: Any, reason: str) -> Task:
    return _true_or_false(partial(statements.theorem, holds, reason))


def _about_pairs(refutes: statements.Refuter, remark: str = "") -> Task:
    return _true_or_false(partial(statements.about_pairs, refutes, remark), statements.read_claim)


def clique_checker(G: Any, order: Any) -> Task:
    read = partial(graphs.node_sets, nodes=list(G))
    return Checker(read, partial(cliques.largest_cliques, G, order), "{A,B,C}, {B,C,D}")


def stage_checker(G: Any, stage: int) -> Task:
    """Stage 0 to 3 of a junction tree for G, given what was read for the earlier stages."""
    read = partial(graphs.edges if stage < 2 else graphs.clusters, nodes=list(G))
    example = (
        "A-D, B-D (the added edges, or the whole graph; or none)",
        "AB-BC: B, BC-CD: C",
        "AB --- BC --- CD",
    )

    def judge(choices: tuple[Any, ...], *earlier: Any) -> Judgement:
        """Whoever offers several answers is held to the worst of them."""
        before = [said and said[0] for said in earlier] or [None] * stage
        worst = min((junction.last_stage(G, [*before, said]) for said in choices), key=lambda j: j.share or 0)
        if len(choices) > 1 and worst.share != 1:
            return worst._replace(why=f"One of your alternatives fails. {worst.why}")
        return worst

    return Checker(partial(graphs.alternatives, read), judge, example[max(stage - 1, 0)])


def path_checker(hmm: Any, x: Any) -> Task:
    read = partial(words.path, states=models.WEATHER)
    return Checker(
        read, partial(values.best_path, hmm, x, models.WEATHER), "cold hot cold, or CHC; one state a day"
    )


STAGES = ["3.2.1", "3.2.2", "3.2.3", "3.2.4"]
_ENTRIES = {
    "4.5": judging.baum_welch(),
    **dict.fromkeys(
        ["2.1", "2.2", "2.3", "4.1", "4.2", "4.3", "4.4", "5.1", "5.3", "5.4", "5.6"], proofs.proof()
    ),
    "1.1": _theorem(
        statements.intersection,
        "Three copies of one coin would be one, but they are not positive. With positivity, "
        "P(a|b) = P(a|b,c) = P(a|c) for every b and c.",
    ),
    "1.2": _true_or_false(partial(statements.separation, models.NETWORK, "E", "C", ["B"])),
    "1.3": _true_or_false(partial(statements.separation, models.NETWORK, "A", "E", ["C"])),
    "1.4": _theorem(
        statements.soundness,
        "Try A→B→C: given B, the product splits into a part with A and a part with C. "
        "What can fail is the converse, that every independence shows in the graph.",
    ),
    "1.5": _theorem(
        statements.locality,
        "Each local statement is itself a d-separation: an observed parent blocks a trail that leaves through it, "
        "and a collider blocks one that leaves through a child.",
    ),
    "1.6": _theorem(
        statements.factorisation,
        "Try A→B→C: the chain rule gives P(a) P(b|a) P(c|a,b), and the local statement for C drops the a.",
    ),
    "1.7": _true_or_false(statements.extra_independence),
    "1.8": _about_pairs(
        statements.same_v_structures,
        "\nTwo definitions are in use. For Koller and Friedman, and so here, a v-structure is any X→Z←Y, even "
        "with X and Y adjacent. An immorality is one whose X and Y are not adjacent. With immoralities the "
        "statement is a theorem; if you meant those, say so, and see the errata.",
    ),
    "1.9": _about_pairs(
        statements.fewest_edges, "Minimal means that no edge can go, not that none has fewer."
    ),
    "1.10": _about_pairs(statements.unique_map),
    "3.1.1": clique_checker(models.GRID, models.ORDERS[0]),
    "3.1.2": clique_checker(models.GRID, models.ORDERS[1]),
    "3.1.3": Checker(
        partial(words.choice, orders=models.ORDERS),
        partial(cliques.better_order, models.GRID, models.ORDERS),
        "first or second, then your reason",
    ),
    "3.1.4": Checker(formulas.read_bound, bounds.grid_bound, "a formula in n, such as n^3 + 1 or O(n^3)"),
    **{
        number: replace(stage_checker(models.JUNCTION_NETWORK, stage), builds_on=tuple(STAGES[:stage]))
        for stage, number in enumerate(STAGES)
    },
    "5.2": Checker(
        partial(numbers.numbers, count=3),
        partial(
            values.marginals,
            models.PAIRWISE,
            models.PAIRWISE_EVIDENCE,
            models.PAIRWISE_PLACES,
            ["x1", "x2", "x3"],
        ),
        "0.25, 2/7, 0.333",
    ),
    **{
        number: path_checker(models.ICE_CREAM, models.symbols(diary))
        for number, diary in models.DIARIES.items()
    },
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

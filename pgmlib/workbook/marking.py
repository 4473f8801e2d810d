"""Which checker marks which question, and the steps that all of them share."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from pgmlib.workbook import models
from pgmlib.workbook.checkers import bounds, cliques, junction, statements, values
from pgmlib.workbook.reading import formulas, graphs, numbers, words
from pgmlib.workbook.reading.notation import Unreadable, plain, quoted
from pgmlib.workbook.results import SELF_ASSESS, UNANSWERED, UNREADABLE, Judgement, Result, marked
from pgmlib.workbook.texts import question

MAX_ANSWER = 10_000  # characters, for an answer that has to be read


class Checker(NamedTuple):
    """How one question is read and judged. `example` shows the notation, and gives nothing away."""

    read: Callable[[str], Any]
    judge: Callable[[Any], Judgement]
    example: str

    def reading(self, text: str) -> Any:
        if len(text) > MAX_ANSWER:
            raise Unreadable(f"it is longer than {MAX_ANSWER:,} characters")
        if "\ufffd" in text:
            raise Unreadable("it holds a character that was not saved as UTF-8")
        return self.read(plain(text))

    def mark(self, name: str, out_of: float, text: str) -> Result:
        if is_blank(text):
            return Result(
                name, UNANSWERED, 0, out_of, f"No answer yet. Write it in this form: {self.example}"
            )
        try:
            said = self.reading(text)
        except Unreadable as cause:
            why = f"Cannot read {quoted(text)}: {cause}. An example of the form: {self.example}"
            return Result(name, UNREADABLE, 0, out_of, why)
        return marked(name, out_of, self.judge(said))


def is_blank(text: str) -> bool:
    return text.strip(" \t\r\n.…_-\u00a0\u200b").lower() in (
        "",
        "?",
        "todo",
        "tbd",
        "n/a",
        "idk",
        "skip",
        "not done",
        "not done yet",
    )


def _true_or_false(judge: Callable[[Any], Judgement], read: Callable[[str], Any] = words.verdict) -> Checker:
    def with_note(said: Any) -> Judgement:
        judgement = judge(said)
        return judgement._replace(
            why=f"{judgement.why}\nOnly the verdict is marked here; the justification is not."
        )

    pairs = (
        ""
        if read is words.verdict
        else "; a pair of graphs may follow, as in P->Q->R versus Q->P, Q->R, P->R"
    )
    return Checker(read, with_note, f"true or false, then your reason{pairs}")


def _theorem(holds: Any, reason: str) -> Checker:
    return _true_or_false(partial(statements.theorem, holds, reason))


def _about_pairs(refutes: statements.Refuter, remark: str = "") -> Checker:
    return _true_or_false(partial(statements.about_pairs, refutes, remark), statements.read_claim)


def clique_checker(G: Any, order: Any) -> Checker:
    read = partial(graphs.node_sets, nodes=list(G))
    return Checker(read, partial(cliques.largest_cliques, G, order), "{A,B,C}, {B,C,D}")


def stage_checker(G: Any, stage: int, earlier: list[Any] | None = None) -> Checker:
    """Stage 0 to 3 of a junction tree for G, given what was read for the earlier stages."""
    read = partial(graphs.edges if stage < 2 else graphs.clusters, nodes=list(G))
    example = (
        "A-D, B-D (the added edges, or the whole graph; or none)",
        "AB-BC: B, BC-CD: C",
        "AB --- BC --- CD",
    )
    before = earlier or [None] * stage

    def judge(choices: tuple[Any, ...]) -> Judgement:
        """Whoever offers several answers is held to the worst of them."""
        worst = min((junction.last_stage(G, [*before, said]) for said in choices), key=lambda j: j.share or 0)
        if len(choices) > 1 and worst.share != 1:
            return worst._replace(why=f"One of your alternatives fails. {worst.why}")
        return worst

    return Checker(partial(graphs.alternatives, read), judge, example[max(stage - 1, 0)])


def path_checker(hmm: Any, x: Any) -> Checker:
    read = partial(words.path, states=models.WEATHER)
    return Checker(
        read, partial(values.best_path, hmm, x, models.WEATHER), "cold hot cold, or CHC; one state a day"
    )


STAGES = ["3.2.1", "3.2.2", "3.2.3", "3.2.4"]
CHECKERS = {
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
    **{number: stage_checker(models.JUNCTION_NETWORK, stage) for stage, number in enumerate(STAGES)},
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


def checked_points(number: str) -> int:
    """What a machine can award: the verdict of a true/false item, and one for a short answer of the lecture."""
    if number not in CHECKERS:
        return 0
    return 1 if number.startswith("1.") or not question(number).is_homework else question(number).points


def mark(number: str, answers: Mapping[str, str]) -> Result:
    """Mark one question. `answers` holds all that the student has typed, since a stage builds on those before."""
    text = answers.get(number, "")
    if number not in CHECKERS:
        if is_blank(text):
            return Result(
                number, UNANSWERED, 0, 0, 'No answer yet. Write your proof, then put "done" for its rubric.'
            )
        why = "A machine cannot mark a proof. Hold yours against this rubric:"
        return Result(number, SELF_ASSESS, 0, 0, why, question(number).rubric)
    checker = CHECKERS[number]
    if number in STAGES:
        earlier = [_if_readable(before, answers.get(before, "")) for before in STAGES[: STAGES.index(number)]]
        checker = stage_checker(models.JUNCTION_NETWORK, len(earlier), earlier)
    return checker.mark(number, checked_points(number), text)


def _if_readable(number: str, text: str) -> Any:
    try:
        return CHECKERS[number].reading(text)[0]
    except Unreadable:
        return None

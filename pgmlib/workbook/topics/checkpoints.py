"""What a checkpoint takes from its Markdown: its options, the reason for its answer, and replies to wrong ones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from pgmlib.workbook.answers.notation import from_latex, listing
from pgmlib.workbook.answers.numbers import Number, numbers
from pgmlib.workbook.answers.options import option
from pgmlib.workbook.task import Judgement, Task
from pgmlib.workbook.texts import Checkpoint


def choice(checkpoint: Checkpoint) -> Task:
    """Where nothing can be computed, the written answer decides."""
    if not checkpoint.options:
        raise ValueError(f"checkpoint {checkpoint.number} needs numbered options, or an entry in course.py")

    def judge(said: int) -> Judgement:
        return (
            Judgement(1, "Right.")
            if said == int(checkpoint.answer)
            else Judgement(0, "", slip=f"option {said}")
        )

    return Task(option(checkpoint.options), judge)


def counts(names: Sequence[str], compute: Callable[[], Sequence[int]]) -> Task:
    """Whole numbers, which a student may label with the last word of their names."""

    def judge(said: Sequence[Number]) -> Judgement:
        wrong = [name for name, number, truth in zip(names, said, compute()) if number.value != truth]
        if not wrong:
            return Judgement(1, "Right.")
        return Judgement(
            1 - len(wrong) / len(names), f"Count again for: {listing(wrong)}.", slip="wrong count"
        )

    example = ", ".join("57"[: len(names)])
    kind = numbers(names, f"whole numbers, in order: {example}", [{name: name.split()[0] for name in names}])
    return Task(kind, judge)


def explained(task: Task, checkpoint: Checkpoint) -> Task:
    """A right answer gets the written reason, and a wrong one that the text foresees gets the written reply."""

    def judge(said: Any) -> Judgement:
        judgement = task.judge(said)
        if judgement.share == 1:
            return judgement._replace(why=f"{judgement.why} {from_latex(checkpoint.why)}")
        for wrong, reply in checkpoint.mistakes:
            if task.kind.same(said, task.kind.read(wrong)):
                return judgement._replace(why=from_latex(reply))
        return judgement

    return replace(task, judge=judge, name=checkpoint.number, points=0)

"""Proofs, which a person marks."""

from pgmlib.workbook.answers.kind import Kind
from pgmlib.workbook.task import Judgement, Task

PROSE = Kind(str, lambda text: "", 'a proof: write it out, then put "done" for its rubric', is_prose=True)


def proof() -> Task:
    return Task(PROSE, _to_a_person, points=0, by_hand="the proof")


def _to_a_person(text: str) -> Judgement:
    advice = "Hold yours against this rubric:"
    return Judgement(None, "A machine cannot mark a proof.", advice=advice, with_rubric=True)

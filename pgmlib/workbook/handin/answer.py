"""An answer as it stands in a file, before it is marked."""

from typing import NamedTuple

from pgmlib.workbook.answers.notation import quoted
from pgmlib.workbook.course import TASKS

RETIRED_FORMS = {
    "true or false, then your reason",
    "true or false, then your reason; a pair of graphs may follow, as in P->Q->R versus Q->P, Q->R, P->R",
    'a proof: write it out, then put "done" for its rubric',
    "{A,B,C}, {B,C,D}",
    "first or second, then your reason",
    "a formula in n, such as n^3 + 1 or O(n^3)",
    "A-D, B-D (the added edges, or the whole graph; or none)",
    "AB-BC: B, BC-CD: C",
    "AB --- BC --- CD",
    "0.25, 2/7, 0.333",
    "cold hot cold, or CHC; one state a day",
}
"""The form lines of earlier releases, which stand in students' files. When a form changes, add the old one here."""


class Answer(NamedTuple):
    number: str
    """As it was written. It may be no question's, or empty."""
    place: str
    """Such as "line 3" or "cell 12"."""
    text: str
    doubt: str = ""
    """Why it cannot be marked as it stands, if it cannot."""
    words: str = ""
    """What the student wrote, where the text to mark differs from that."""
    file: str = ""
    is_aside: bool = False
    """Then it is reported only if the question has no other answer, and it reads as one."""

    @property
    def reads_as_one(self) -> bool:
        task = TASKS[self.number]
        return "=" in self.text if task.kind.is_prose else task.said(self.text) is not None

    @property
    def is_blank(self) -> bool:
        return TASKS[self.number].kind.is_blank(self.words or self.text)


def set_aside(number: str, place: str, text: str, where: str) -> list[Answer]:
    """Text that stands where nothing is marked, such as a comment."""
    if number not in TASKS or TASKS[number].kind.file or not (text := text.strip()):
        return []
    return [Answer(number, place, text, f"{quoted(text)} {where}.", is_aside=True)]


def on_form_line(number: str, place: str, comment: str) -> list[Answer]:
    """What was typed on the comment that shows a question's form, if anything was."""
    _, found, form = comment.partition("Form:")
    known = sorted(RETIRED_FORMS | {TASKS[number].kind.example}, key=len, reverse=True)
    form = " ".join(form.split())
    typed = next((form[len(ours) :] for ours in known if form.lower().startswith(ours.lower())), form).strip()
    if not found or not any(map(str.isalnum, typed)):
        return []
    doubt = f"{quoted(typed)} stands in a comment, which is not marked. If it is your answer, move it out."
    return [Answer(number, place, typed, doubt)]

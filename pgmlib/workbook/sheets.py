"""Answer sheets: plain text in which each answer starts a line with its number."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from pgmlib.workbook.answers.notation import listing, quoted
from pgmlib.workbook.course import TASKS, mark
from pgmlib.workbook.files import CannotRead, contents
from pgmlib.workbook.task import UNANSWERED, UNREADABLE, Result
from pgmlib.workbook.texts import questions

MAX_STRAY = 20  # reports of lines that belong to no question
_START = re.compile(
    r"(?:[-*•>] )?[\"(\[*]*(?:(?:question|problem|q)\.? ?)?(?P<number>\d{1,3}(?:\.\d{1,3})+)(?![\d/%])"
    r"(?P<mark>(?:\.(?!\d))?[\])*\"]* ?(?:[:=;,\t]|[-–—]+>?(?=\s)|→)?(?:\*\*(?=\s))?)",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"[\W_]*$|\W*(?:(?:section|part|problem|question|homework|lecture)\b[^:]*$|(?:section|part|problem) \d:"
    r"|\d\.? [a-z]{4}|(?:name|student|andrew id|id|date|collaborators?) ?:)",
    re.IGNORECASE,
)


@dataclass
class Entry:
    """One answer as it stands on the sheet. A line that belongs to no question has no number."""

    number: str
    line: int
    indent: int
    text: str


def entries(sheet: str) -> list[Entry]:
    lines = []
    for raw in re.split(r"\r\n|\r|\n", sheet):
        line = re.sub("[\ufeff\u200b]", "", raw).partition("#")[0].rstrip()
        text = line.lstrip()
        # Only the start is normalised, for its number: to NFKC, the 2 of n² is an ordinary digit.
        start = _START.match("".join(unicodedata.normalize("NFKC", sign)[0] for sign in text[:40]))
        lines.append((text, len(line) - len(text), start))
    at_margin = {start["number"] for _, indent, start in lines if start and not indent}
    place = {number: i for i, number in enumerate(questions())}

    found: list[Entry] = []
    for i, (text, indent, start) in enumerate(lines, start=1):
        if not text:
            continue
        # An indented line goes on, unless it plainly answers a later question that has no line of its own.
        slipped = found and start and start["mark"].strip(" ,.;") and start["number"] not in at_margin
        slipped = slipped and start and place.get(start["number"], -1) > place.get(found[-1].number, -1)
        if found and indent > found[-1].indent and not slipped:
            found[-1].text += "\n" + text
        elif start and not _is_section(start["number"], text[start.end() :]):
            found.append(Entry(start["number"], i, indent, text[start.end() :].strip()))
        elif found and not start and not _HEADING.match(text) or re.match(r"\d+(,\d+)* ?[:=] ?\S", text):
            found.append(Entry("", i, indent, text))
    return found


def _is_section(number: str, rest: str) -> bool:
    """A heading such as "3.1 Variable elimination"."""
    return any(n.startswith(f"{number}.") for n in questions()) and not re.search(r"[{(]|\b[A-Z]+\b", rest)


def mark_sheet(path: Path) -> list[Result]:
    """One result for each question but 4.5, and one for each line that belongs to no question."""
    sheet = contents(path).decode("utf-8-sig", errors="replace")
    if "\0" in sheet or path.suffix.lower() in (".ipynb", ".pdf", ".rtf"):
        raise CannotRead(f"{path}: not a plain UTF-8 text file; save the answer sheet as UTF-8 text")
    found = entries(sheet)
    if not found and any(line.strip() and "#" not in line for line in sheet.splitlines()):
        raise CannotRead(f"{path}: no line starts with a question number, as in 1.1: <your answer>")
    given = {number: [entry for entry in found if entry.number == number] for number in questions()}
    texts = {
        number: {e.text for e in own if not TASKS[number].kind.is_blank(e.text)}
        for number, own in given.items()
    }
    answers = {number: own.copy().pop() for number, own in texts.items() if len(own) == 1}

    results = []
    for number, own in given.items():
        lines = f"line{'s' * (len(own) > 1)} {listing([entry.line for entry in own[:10]] or [0])}"
        if TASKS[number].kind.file:
            if texts[number]:
                results.append(
                    Result(
                        number, UNANSWERED, 0, 0, "This is checked from baum_welch.py, not from the sheet."
                    )
                )
        elif len(texts[number]) > 1:
            why = f"Question {number} is repeated, with different answers, on {lines}. Keep one."
            results.append(Result(number, UNREADABLE, 0, TASKS[number].points, why))
        else:
            result = mark(number, answers)
            before = f"{lines.capitalize()}: " if result.status == UNREADABLE else ""
            after = f"\nQuestion {number} is repeated, on {lines}." if len(own) > 1 else ""
            results.append(replace(result, message=before + result.message + after))
    strays = [entry for entry in found if entry.number not in questions()]
    results += [_stray(entry) for entry in strays[:MAX_STRAY]]
    if len(strays) > MAX_STRAY:
        why = f"{len(strays) - MAX_STRAY} more lines belong to no question, from line {strays[MAX_STRAY].line} on."
        results.append(Result("other lines", UNREADABLE, 0, 0, why))
    return results


def _stray(entry: Entry) -> Result:
    if entry.number:
        why = (
            f"Line {entry.line}: unknown question {entry.number}. The questions are {', '.join(questions())}."
        )
        return Result(entry.number, UNREADABLE, 0, 0, why)
    why = (
        f"Line {entry.line}: {quoted(entry.text)} does not start with a question number, as in 1.1: <your answer>. "
        "To go on with the answer above, indent the line; to make it a comment, start it with #."
    )
    return Result(f"line {entry.line}", UNREADABLE, 0, 0, why)


def blank_sheet() -> str:
    lines = [
        "# Write each answer after its number, then run: pgmlib check answers.txt",
        "# An answer may go on in indented lines. A # starts a comment.",
    ]
    for number, q in questions().items():
        if not (kind := TASKS[number].kind).file:
            lines += ["", f"# {q.title}. Form: {kind.example}", f"{number}:"]
    return "\n".join(lines) + "\n"

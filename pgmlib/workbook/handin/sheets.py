"""Answer sheets: plain text in which each answer follows its question's number."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from pgmlib.workbook.answers.notation import quoted
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.handin.answer import Answer, on_form_line, set_aside
from pgmlib.workbook.texts import questions, sections

_NUMBER = (
    r"[\"(\[*]{0,3}(?:(?:ans(?:wer)?|sol(?:ution)?)(?: to| for)?[.:]? )?"
    r"(?:(?:question|problem|q)\.? ?)?(?P<number>\d{1,3}(?:\.\d{1,3}){1,3}(?:[a-z](?=[:.)\]*]| |$))?)"
    r"(?![\d/%])(?P<mark>(?:\.(?!\d))?[\])*\"]{0,3} ?(?:[:=;,\t]|[-–—]{1,3}>?(?=\s)|→)?(?:\*\*(?=\s))?)"
)
_START = re.compile(rf"(?:[-*•>] )?{_NUMBER}", re.IGNORECASE)
_INSIDE = re.compile(rf"(?<=[\s,;]){_NUMBER}", re.IGNORECASE)
_CITES = re.compile(
    r"\b(?:in|by|see|cf\.?|from|of|to|with|for|as|(?:un)?like|than|us(?:e|ing)) $", re.IGNORECASE
)
_HALF_NUMBER = re.compile(r"[(\[*]*q?\d+(?:[,_-]\d+)*(?:[.)\]*]+ | ?[:=] ?)\S", re.IGNORECASE)  # 1. True
_TITLE = re.compile(
    r"[\W_]*$|\W*(?:name|student|andrew id|id|date|collaborators?) ?:"
    r"|\W*(?:(?:section|part|problem|question|homework) ?(?:\d+|[a-z]\b|[ivx]+\b)|lecture\b)[^=]{0,50}$",
    re.IGNORECASE,
)
_NUMBERED_TITLE = re.compile(
    r"\W*(\d(?:\.\d)?)[.:)]? +(?!(?i:true|false|first|second|none|done))[A-Za-z][a-z]{3}[^={]{0,60}$"
)
_COMMENTED = "stands after a #, which starts a comment"


class Line(NamedTuple):
    at: int
    indent: int
    text: str
    number: str
    """The question number that it starts with, if any."""
    mark: str
    """The sign after that number."""
    rest: str

    @property
    def is_bare(self) -> bool:
        """Whether it is empty, or all comment."""
        return not self.text.partition("#")[0].strip()


@dataclass
class Entry:
    """One answer, while its lines are being collected."""

    head: Line
    lines: list[Line] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not self.lines and not self.head.rest.partition("#")[0].strip()

    @property
    def is_prose(self) -> bool:
        return self.head.number in TASKS and TASKS[self.head.number].kind.is_prose

    @property
    def is_list(self) -> bool:
        """Whether a short answer began as a numbered list, so that "2)" goes on with it."""
        first = self.head.rest or next((line.text for line in self.lines[:3] if line.text), "")
        task = TASKS.get(self.head.number)
        return bool(task and not task.by_hand and re.match(r"\(?1[.)] ", first))

    @property
    def text(self) -> str:
        """It begins beside the number or else on the next line, and keeps its line breaks."""
        margin = min((line.indent for line in self.lines if line.text), default=0)
        below = [" " * (line.indent - margin) + line.text for line in self.lines]
        return "\n".join([self.head.rest] * bool(self.head.rest) + below)


def read_sheet(sheet: str) -> list[Answer]:
    """Every answer, and every line that may be one. Only titles and comments are passed over."""
    lines = [
        _line(at, raw) for at, raw in enumerate(re.sub("[\ufeff\u200b]", "", sheet).splitlines(), start=1)
    ]
    lines = _without_titles(_with_headings(lines))
    margin = min((line.indent for line in lines if line.number in TASKS), default=0)
    heads = [line for line in lines if line.number in TASKS and line.indent == margin]
    labelled = {line.number for line in heads if ":" in line.mark}
    answered = {line.number for line in heads if line.rest.partition("#")[0].strip()}
    order = {number: i for i, number in enumerate(TASKS)}

    def goes_on(line: Line, entry: Entry) -> bool:
        deeper = line.indent - entry.head.indent
        if line.number not in TASKS:
            looks_numbered = (line.number and line.number[0] != "0") or _HALF_NUMBER.match(line.text)
            is_open = (entry.is_prose or entry.is_empty or entry.is_list) and not (
                line.number and ":" in line.mark
            )
            return deeper > 0 or is_open or not looks_numbered
        if deeper <= 0:  # "2.1 gives ..." in a proof cites a question that has a line of its own
            may_cite = entry.is_prose and not line.mark.strip(" ,)")
            may_cite |= entry.is_empty and ":" not in line.mark and line.number in answered
            return may_cite and line.number in labelled
        # An indented line goes on, unless it plainly answers a question that has no other answer.
        is_later = order[line.number] > order.get(entry.head.number, -1)
        return line.number in answered or not ((is_later or deeper == 1) and _is_answer(line, entry))

    entries: list[Entry] = []
    found: list[Answer] = []
    bare: list[Line] = []  # the blank lines and comments since the last text
    for line in lines:
        if line.is_bare:
            bare.append(line)
            continue
        if entries and goes_on(line, entries[-1]):
            entries[-1].lines += [*bare, line]
        elif line.number or _HALF_NUMBER.match(line.text):
            entries += map(Entry, _split(line, answered))
            for comment in bare[-3:] if line.number in TASKS else []:
                found += on_form_line(line.number, f"line {comment.at}", comment.text)
        bare = []
    for line in lines:  # an answer that was put into a comment
        if line.is_bare and ":" in (own := _uncommented(line)).mark:
            found += set_aside(own.number, f"line {line.at}", own.rest, _COMMENTED)
    return [*map(_answer, entries), *found]


def _line(at: int, raw: str) -> Line:
    text = raw.strip()
    # Only the start is normalised, for its number: to NFKC, the 2 of n² is an ordinary digit.
    start = _START.match("".join(unicodedata.normalize("NFKC", sign)[0] for sign in text[:40]))
    indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
    if not start:
        return Line(at, indent, text, "", "", text)
    return Line(at, indent, text, start["number"].lower(), start["mark"], text[start.end() :].strip())


def _uncommented(line: Line) -> Line:
    return _line(line.at, line.text.lstrip("#"))._replace(indent=line.indent)


def _with_headings(lines: list[Line]) -> list[Line]:
    """A Markdown heading such as `## 1.3` starts that question's answer, if no other line does."""
    lacking = TASKS.keys() - {line.number for line in lines}

    def as_heading(line: Line) -> Line:
        own = _uncommented(line)
        return own if own.number in lacking and (line.text[1] == "#" or not own.rest) else line

    return [as_heading(line) if line.is_bare else line for line in lines]


def _without_titles(lines: list[Line]) -> list[Line]:
    """Blank out each title that stands just before a question, or at the end."""
    names = {section.title.partition(" ")[2].lower() for section in sections()}
    following: Line | None = None
    kept, is_before_question = [], True
    for line in reversed(lines):
        if not line.is_bare:
            numbered = line.number not in TASKS and _NUMBERED_TITLE.match(line.text)
            is_title = line.indent <= (following.indent if following else 0) and (
                (line.number not in TASKS and _TITLE.match(line.text) and line.text[0] not in "{}$\\")
                or line.text.lower().strip("*: ") in names
                or (numbered and following and following.number.startswith(f"{numbered[1]}."))
            )
            if is_title and is_before_question:
                line = line._replace(text="", number="")
            else:
                following, is_before_question = line, line.number in TASKS
        kept.append(line)
    return kept[::-1]


def _is_answer(line: Line, within: Entry) -> bool:
    """Whether a number in the middle of one answer starts another."""
    if ":" in line.mark or within.is_prose:
        return ":" in line.mark
    own = TASKS[line.number]
    return (
        line.rest.lower() == "done"
        if own.kind.is_prose
        else not own.kind.file and own.said(line.rest) is not None
    )


def _split(line: Line, answered: set[str]) -> Iterator[Line]:
    """The answers of a line, which may hold several: `1.1: T  1.2: F`."""
    rest, begin = line.rest, 0
    marks = [m for m in islice(_INSIDE.finditer(rest.partition("#")[0]), 200) if m["number"].lower() in TASKS]
    for match, following in pairwise([*marks, None]):
        assert match
        piece = rest[match.end() : following.start() if following else None].strip(" \t,;|")
        other = line._replace(number=match["number"].lower(), mark=match["mark"], rest=piece)
        is_cited = _CITES.search(rest[max(match.start() - 10, 0) : match.start()])
        if other.number not in answered and not is_cited and _is_answer(other, Entry(line)):
            yield line._replace(rest=rest[begin : match.start()].strip(" \t,;|"))
            line, begin = other, match.end()
            answered.add(other.number)
    yield line._replace(rest=rest[begin:].strip())


def _answer(entry: Entry) -> Answer:
    number, place, text = entry.head.number, f"line {entry.head.at}", entry.text
    if not number:
        return Answer(
            "",
            place,
            text,
            f"{quoted(text)} does not start with a question's number, as in 1.1: <your answer>.",
        )
    if number in TASKS and entry.is_empty:
        comment = "" if entry.is_prose else text.lstrip("# ")
        return next(iter(set_aside(number, place, comment, _COMMENTED)), Answer(number, place, ""))
    return Answer(number, place, text)


def blank_sheet(command: str) -> str:
    lines = [
        "# Answer here or in homework.ipynb; you do not need both.",
        f"# Write each answer after its number, and then run: {command}",
        "# An answer may go on over many lines. A # starts a comment, which is not marked.",
        "# The lettered checkpoints carry no points. Their questions are in homework.ipynb and in the handout.",
    ]
    for number, q in questions().items():
        titles = {number: q.title} | {own.number: f"Checkpoint: {own.title}" for own in q.checkpoints}
        for name, title in titles.items():
            if not (kind := TASKS[name].kind).file:
                lines += ["", f"# {title}. Form: {kind.example}", f"{name}:"]
    return "\n".join(lines) + "\n"

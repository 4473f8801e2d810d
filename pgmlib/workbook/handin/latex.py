"""Reading the course's LaTeX template, in which a `solution` box follows each question."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pgmlib.workbook.course import TASKS
from pgmlib.workbook.handin.answer import Answer
from pgmlib.workbook.handin.files import LIMITS, CannotRead
from pgmlib.workbook.handin.macros import Macro, definitions, expanded
from pgmlib.workbook.texts import questions, sections

TEMPLATE_FIGURES = "fig:y-bayesnet", "fig:relations-bayesnet", "fig:hmm"
_COMMENT = re.compile(r"(\\.)|%.*")
_PLACEHOLDER = re.compile(r"Your solution here\.?|\\hilight\{TODO\}")
_INPUT = re.compile(r"\\(?:input|include)\{([^{}\n]{1,200})\}")
_STRUCTURE = re.compile(
    r"\\(?P<heading>section|subsection)\*?\s*\{(?P<title>[^{}]{0,100})|\\(?P<item>item)\b"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>solution|enumerate|itemize|description|document)\}"
)
_OPTIONS = re.compile(r"\A[ \t]*\[[^][\n]*=[^][\n]*\]")
_DRAWING = re.compile(r"\\begin\{tikzcd\}(?:(?!\\begin\{tikzcd\}).)*?\\end\{tikzcd\}", re.DOTALL)
_POINTER = re.compile(
    r"(?:(?:see|shown in|in|as in) )?(?:the )?fig(?:ure|\.)?[ ~]*(?:\\\w*ref\{[^{}]*\}|below)\.?",
    re.IGNORECASE,
)
_COLOURS = definitions(r"\def\textcolor#1#2{#2} \def\colorbox#1#2{#2} \def\color#1{}")


class Box(NamedTuple):
    item: str
    """The number that the sections and items before it give it."""
    start: int
    end: int


@dataclass
class Section:
    number: str
    items: list[str] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


def read_latex(source: str, find: Callable[[str], str | None]) -> list[Answer]:
    """The text of each box. `find` gives the text of a file that the document inputs."""
    text, lines = _joined(source, find)
    parts = list(_sections(text))
    boxes = [box for section in parts for box in section.boxes]
    if not boxes:
        raise CannotRead("it has no solution box; remove the % before \\begin{solution} and \\end{solution}")
    edges = [0, *(edge for box in boxes for edge in box[1:]), len(text)]
    macros = definitions("".join(text[a:b] for a, b in zip(edges[::2], edges[1::2])))
    breaks = [match.start() for match in re.finditer("\n", text)]
    found = []
    for section in parts:
        for number, box in zip(_numbers(section), section.boxes):
            place = f"line {lines[bisect(breaks, box.start - 1)]}"
            found.append(_answer(number, place, _words(text, box), macros))
    return found


def _joined(source: str, find: Callable[[str], str | None]) -> tuple[str, list[int]]:
    """The document without comments and with its inputs, and the line of the main file for each of its lines."""
    budget = LIMITS[".tex"]

    def clean(text: str, depth: int) -> str:
        def inputted(match: re.Match[str]) -> str:
            nonlocal budget
            inner = find(match[1]) if depth < 3 else None
            budget -= len(inner or "") + 100
            if budget < 0:
                raise CannotRead(f"its inputs are longer than the limit of {LIMITS['.tex']:,} characters")
            return match[0] if inner is None else clean("\n".join(inner.splitlines()), depth + 1)

        return _INPUT.sub(inputted, _COMMENT.sub(lambda match: match[1] or "", text))

    pieces = [clean(line, 0) for line in source.splitlines()]
    return "\n".join(pieces), [i for i, piece in enumerate(pieces, start=1) for _ in piece.split("\n")]


def _sections(text: str) -> Iterator[Section]:
    """Count sections, subsections and items as LaTeX does, but know a section by its title if others were deleted."""
    titles = dict(section.title.lower().split(" ", 1)[::-1] for section in sections())
    section, subsection, item, opened = Section("0"), 0, 0, 0
    lists: list[str] = []  # those that are open
    for match in _STRUCTURE.finditer(text):
        step = {"begin": 1, "end": -1}.get(match["edge"], 0)
        if match["environment"] == "solution":
            if (step > 0) == bool(opened):
                raise CannotRead("its \\begin{solution} and \\end{solution} do not come in pairs")
            if opened:
                section.boxes.append(Box(section.items[-1] if section.items else "", opened, match.start()))
            opened = match.end() if step > 0 else 0
        elif opened:
            continue
        elif match["environment"] == "document":
            if step < 0:
                break
        elif match["heading"] == "section":
            yield section
            named = [number for title, number in titles.items() if title in match["title"].lower()]
            section, subsection, item = Section(named[0] if named else str(int(section.number) + 1)), 0, 0
        elif match["heading"]:
            subsection, item = subsection + 1, 0
        elif match["item"] and lists == ["enumerate"]:
            item += 1
            section.items.append(".".join(str(n) for n in (section.number, subsection, item) if n))
        elif step > 0:
            lists.append(match["environment"])
        elif step < 0:
            del lists[-1:]
    if opened:
        raise CannotRead("its last \\begin{solution} has no \\end{solution}")
    yield section


def _numbers(section: Section) -> list[str]:
    """Each box's question: by the items if all are there, or else by its turn if all the boxes are."""
    asked = [number for number in questions() if number.startswith(f"{section.number}.")]
    boxed = [number for number in asked if questions()[number].points and not TASKS[number].kind.file]
    if section.items == asked:
        return [box.item for box in section.boxes]
    return boxed if len(boxed) == len(section.boxes) else [""] * len(section.boxes)


def _words(text: str, box: Box) -> str:
    """What is in a box, and any drawing that follows it before the next question."""
    words = _PLACEHOLDER.sub("", _OPTIONS.sub("", text[box.start : box.end]))
    words = re.sub(r"\A[ \t]*\n", "", words).rstrip()
    following = _STRUCTURE.search(text, box.end + 1)
    figures = text[box.end : following.start() if following else None].split("\\end{figure}")
    own = [figure for figure in figures if not any(label in figure for label in TEMPLATE_FIGURES)]
    drawings = [drawing for figure in own for drawing in _DRAWING.findall(figure)]
    return "\n".join(filter(None, [words, *drawings]))


def _answer(number: str, place: str, words: str, macros: dict[str, Macro]) -> Answer:
    if not number:
        doubt = "cannot tell which question this box answers. Keep the template's sections and items as they were."
        return Answer("", place, words, doubt)
    # The checker of steps expands them, and lines keep their numbers.
    if TASKS[number].kind.is_prose and words.strip():
        return Answer(
            number, place, "".join(macro.source + " " for macro in macros.values()) + words, words=words
        )
    try:
        text = expanded(words, _COLOURS | macros)
    except CannotRead as cause:
        return Answer(number, place, words, f"{cause}.")
    if _DRAWING.search(text) and _POINTER.fullmatch(_DRAWING.sub("", text).strip()):
        text = _POINTER.sub("", text)
    return Answer(number, place, text, words=words)

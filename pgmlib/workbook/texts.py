"""The questions, read from `solutions/*.md`, which is their one source."""

import re
import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "_texts" if (_PACKAGE / "_texts").is_dir() else _PACKAGE.parent  # installed, or a checkout
SOLUTIONS = ROOT / "solutions"
FIGURE = re.compile(r"^!\[(.*)\]\(figures/(.+)\)$", re.MULTILINE)
_HINT = re.compile(r"<details><summary>Hint \d</summary>(.*?)</details>", re.DOTALL)


class Question(NamedTuple):
    """One question. Its texts are Markdown."""

    number: str
    title: str
    points: int
    setting: str
    """The shared text that stands just before this question, with its title in bold; usually empty."""
    problem: str
    hints: tuple[str, ...]
    solution: str
    rubric: str
    answer: str | None

    @property
    def is_homework(self) -> bool:
        return not self.problem.startswith("*Lecture.*")


class Section(NamedTuple):
    """One file of `solutions/`."""

    name: str
    title: str
    primer: str
    questions: tuple[Question, ...]


@cache
def sections() -> tuple[Section, ...]:
    return tuple(map(_section, sorted(SOLUTIONS.glob("[0-9]*.md"))))


def _section(path: Path) -> Section:
    top, *parts = re.split(r"^## ", path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
    primer, setting, found = "", "", []
    for part in parts:
        heading, _, body = (piece.strip() for piece in part.partition("\n"))
        if heading == "Primer":
            primer = body
        elif heading.startswith("Setting: "):
            setting += f"**{heading.removeprefix('Setting: ')}**\n\n{body}\n\n"
        else:
            found.append(_question(heading, setting.strip(), body))
            setting = ""
    return Section(path.stem, top.strip().splitlines()[0].removeprefix("# "), primer, tuple(found))


def _question(heading: str, setting: str, body: str) -> Question:
    number, _, title = heading.partition(" ")
    asked, _, solved = body.partition("### Solution")
    solution, _, rubric = solved.partition("### Rubric")
    points = re.match(r"\*(\d+) points?\.\*", asked)
    answer = re.search(r"^\*\*Answer\.\*\*(.*)$", solution, re.MULTILINE)
    return Question(
        number=number,
        title=title,
        points=int(points[1]) if points else 0,
        setting=setting,
        problem=_HINT.sub("", asked).strip(),
        hints=tuple(hint.strip() for hint in _HINT.findall(asked)),
        solution=solution.strip(),
        rubric=rubric.strip(),
        answer=answer[1].strip() if answer else None,
    )


@cache
def questions() -> dict[str, Question]:
    return {q.number: q for section in sections() for q in section.questions}


def question(number: Any) -> Question:
    if not isinstance(number, str):
        raise ValueError(f'give the question number in quotes, as in "1.10", not as {number!r}')
    if number.strip() not in questions():
        raise ValueError(f"there is no question {number!r}; the questions are {', '.join(questions())}")
    return questions()[number.strip()]


def in_place(q: Question) -> str:
    """A question's setting, problem and solution, without figures, on the lines that they have in their file."""
    (section,) = (section for section in sections() if q in section.questions)
    source = (SOLUTIONS / f"{section.name}.md").read_text(encoding="utf-8-sig")
    start = source.index(f"## {q.number} ")
    start = source.rindex("## Setting: ", 0, start) if q.setting else start
    end = re.compile(r"^(?:## |### (?!Solution))|\Z", re.MULTILINE).search(
        source, source.index("### Solution", start)
    )
    text = _HINT.sub(lambda hint: "\n" * hint[0].count("\n"), source[start : end.start() if end else None])
    return "\n" * source.count("\n", 0, start) + FIGURE.sub("", text)


def unlinked(markdown: str) -> str:
    """Without the links between files, which lead nowhere from a notebook or a PDF."""
    return re.sub(r"\[([^]\n]+)\]\(\w+\.(?:md|py)[^)]*\)", r"\1", markdown)


def hand_in() -> SimpleNamespace:
    """The functions of `solutions/baum_welch.py`, the answer to question 4.5."""
    return SimpleNamespace(**runpy.run_path(str(SOLUTIONS / "baum_welch.py")))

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
_CHECKPOINT = re.compile(
    r"(\S+) (.+?)\n(.+?)(\*\*Answer\.\*\*(.+?)\*\*Why\.\*\*(.+?)((?:\n- Not .*)?))", re.DOTALL
)
_MISTAKE = re.compile(r"^- Not (.+?): (.+)$", re.MULTILINE)


class Checkpoint(NamedTuple):
    """A lettered follow-up to a question. Its texts are Markdown."""

    number: str
    title: str
    problem: str
    answer: str
    why: str
    mistakes: tuple[tuple[str, str], ...]
    """Typical wrong answers, each with its reply."""
    solution: str
    """The last three together, as they are written."""

    @property
    def options(self) -> int:
        """How many it offers, if it is a choice."""
        return len(re.findall(r"^\d\. ", self.problem, re.MULTILINE))

    @property
    def heading(self) -> str:
        return f"Checkpoint {self.number}: {self.title}"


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
    checkpoints: tuple[Checkpoint, ...]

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
    body, _, lettered = body.partition("### Checkpoints")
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
        checkpoints=tuple(map(_checkpoint, re.split(r"^#### ", lettered, flags=re.MULTILINE)[1:])),
    )


def _checkpoint(text: str) -> Checkpoint:
    if not (parts := _CHECKPOINT.fullmatch(text.strip())):
        raise ValueError(f"checkpoint {text.split()[0]} needs a title, a question, **Answer.** and **Why.**")
    *asked, solution, answer, why, mistakes = map(str.strip, parts.groups())
    number, title, problem = asked
    return Checkpoint(number, title, problem, answer, why, tuple(_MISTAKE.findall(mistakes)), solution)


@cache
def questions() -> dict[str, Question]:
    return {q.number: q for section in sections() for q in section.questions}


def question(number: Any) -> Question:
    if not isinstance(number, str):
        raise ValueError(f'give the question number in quotes, as in "1.10", not as {number!r}')
    if number.strip() not in questions():
        raise ValueError(f"there is no question {number!r}; the questions are {', '.join(questions())}")
    return questions()[number.strip()]


@cache
def lettered() -> dict[str, tuple[Question, Checkpoint]]:
    """Each checkpoint by its number, with the question that it follows."""
    return {own.number: (q, own) for q in questions().values() for own in q.checkpoints}


def asked(number: Any) -> Question | Checkpoint:
    """A question or a checkpoint. An unknown number raises ValueError."""
    name = number.strip().lower() if isinstance(number, str) else ""
    if name in lettered():
        return lettered()[name][1]
    if name[:-1] in questions() and name[-1].isalpha():
        known = ", ".join(own.number for own in questions()[name[:-1]].checkpoints) or "none"
        raise ValueError(f"there is no checkpoint {number!r}; question {name[:-1]} has {known}")
    return question(number)


def owner(number: Any) -> Question:
    """The question that has this number, or a checkpoint with it."""
    found = asked(number)
    return found if isinstance(found, Question) else lettered()[found.number][0]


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

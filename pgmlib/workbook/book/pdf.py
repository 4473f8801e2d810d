"""The PDFs. The Markdown goes through pandoc to Typst; `style.typ` says how it looks."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pypandoc
import typst

from pgmlib.workbook.texts import FIGURE, SOLUTIONS, Question, sections, unlinked

CREDIT = (
    "The questions restate Homework 1 of CMU 10-708, Probabilistic Graphical Models (Spring 2020), and "
    "Lecture 9 of Zhenke Wu's BIOSTAT 830 (University of Michigan, 2016). This is unofficial, and for study."
)


def _raw(code: str) -> str:
    return f"```{{=typst}}\n{code}\n```"


def _inside(function: str, markdown: str) -> str:
    """Markdown as the body of one of the style's functions."""
    return "\n\n".join([_raw(f"#{function}["), markdown, _raw("]")]) if markdown else ""


def solutions() -> str:
    """Everything: primers, problems, hints, solutions, rubrics, checkpoints and errata."""

    def worked(q: Question) -> Iterator[str]:
        yield _inside("setting", q.setting)
        yield f"## {q.number} {q.title}"
        yield _inside("problem", q.problem)
        yield _inside('aside("Hints")', "\n".join(f"{i + 1}. {hint}" for i, hint in enumerate(q.hints)))
        yield _raw("#solution-begins")
        yield q.solution
        yield _inside('aside("Rubric")', q.rubric)
        for own in q.checkpoints:
            yield _inside("checkpoint", f"**{own.heading}.** {own.problem}\n\n{own.solution}")

    parts = [_raw("#show: book"), _inside('title-page("Worked solutions")', CREDIT)]
    for section in sections():
        parts += [f"# {section.title}", "## Primer", section.primer]
        parts += [part for q in section.questions for part in worked(q)]
    program = (SOLUTIONS / "baum_welch.py").read_text(encoding="utf-8")
    parts += ["# The hand-in for 4.5", f"```python\n{program}```"]
    parts.append(_raw("#show heading.where(level: 2): set heading(outlined: false)"))
    return _joined([*parts, (SOLUTIONS / "errata.md").read_text(encoding="utf-8")])


def handout() -> str:
    """The questions and their checkpoints, with no answers."""
    parts = [_raw("#show: book.with(chapters: false)"), _inside('title-block("The questions")', CREDIT)]
    for section in sections():
        parts.append(f"# {section.title}")
        for q in section.questions:
            parts += [_inside("setting", q.setting), f"## {q.number} {q.title}", q.problem]
            parts += [_inside("checkpoint", f"**{own.heading}.** {own.problem}") for own in q.checkpoints]
    return _joined(parts)


def _joined(parts: Iterable[str]) -> str:
    text = unlinked("\n\n".join(parts))
    return FIGURE.sub(lambda figure: _inside(f'drawing("figures/{figure[2]}")', figure[1]), text)


def as_typst(markdown: str) -> str:
    """A formula that pandoc cannot convert is an error, and never passes through as raw text."""
    options = ["--fail-if-warnings", "--wrap=none"]
    body = pypandoc.convert_text(markdown, "typst", "gfm+raw_attribute+smart", extra_args=options)
    return Path(__file__).with_name("style.typ").read_text(encoding="utf-8") + body


def compiled(source: str) -> bytes:
    """The PDF, set in the fonts that Typst carries, so that it is the same on every machine."""
    return typst.compile(source.encode(), root=SOLUTIONS, ignore_system_fonts=True)  # type: ignore[type-var]

"""`pgmlib start`: a student's own folder."""

import ast
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pgmlib.workbook.course import TASKS
from pgmlib.workbook.exercises import KINDS
from pgmlib.workbook.handin.sheets import blank_sheet
from pgmlib.workbook.handin.writing import write_whole
from pgmlib.workbook.task import Task
from pgmlib.workbook.texts import FIGURE, ROOT, SOLUTIONS, sections, unlinked

WELCOME = """# Homework 1, and belief propagation

The questions come from CMU 10-708 (Spring 2020) and from Zhenke Wu's BIOSTAT 830 (Michigan, 2016).

Run the cell below first. Then type each answer between the quotes of its `check`, and press Shift+Enter.
Between triple quotes you can write many lines, with LaTeX and quotation marks in them.
A wrong answer is told why, and `hint("1.3")` gives one more hint each time.{solutions}

The lettered *checkpoints* after a question test your reasoning, and lead you through a proof if you are stuck.
They are marked at once, and carry no points.

This notebook is your hand-in, together with `baum_welch.py`. Save it, and `progress()` shows your total.
In a terminal in this folder, this command gives the same marks: `{command}`"""
SOLUTIONS_ARE = ' Only `solution("1.3")` shows the solution. The solved notebooks are in `worked/`.'

PROGRESS = """# Your progress

Save the notebook first (Ctrl+S, or Cmd+S on a Mac), because this cell marks what is saved."""

PRACTICE = f"""# Practice

Each seed gives a new problem. The kinds are {", ".join(f'`"{kind}"`' for kind in KINDS)}.
Change the kind or the seed, and run the cell. When you are stuck, try `exercise.hint()`."""


def start(folder: Path, with_solutions: bool = True) -> tuple[list[str], list[str]]:
    """Write the files that are missing. Return their names, and those of the files that were left alone."""
    written, kept = [], []
    for name, content in _files(with_solutions):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            kept.append(name)
        else:
            write_whole(path, content)
            written.append(name)
    return written, kept


def _files(with_solutions: bool) -> Iterator[tuple[str, bytes]]:
    # A starter for a class goes to other machines, where a path of this one means nothing.
    is_found = shutil.which("pgmlib") or not with_solutions
    command = "pgmlib check" if is_found else f'"{sys.executable}" -m pgmlib check'
    notebook = _homework(with_solutions, command)
    yield "homework.ipynb", nbformat.writes(notebook).encode()
    yield "answers.txt", blank_sheet(command).encode()
    yield "baum_welch.py", _starter().encode()
    for name in sorted({name for cell in notebook.cells for _, name in FIGURE.findall(cell.source)}):
        yield f"figures/{name}", (SOLUTIONS / "figures" / name).read_bytes()
    if with_solutions:
        for path in [
            *sorted((ROOT / "notebooks").glob("*.ipynb")),
            SOLUTIONS / "errata.md",
            SOLUTIONS / "baum_welch.py",
        ]:
            yield f"worked/{path.name}", _relinked(path.read_text(encoding="utf-8")).encode()


def _relinked(text: str) -> str:
    """In `worked/`, the errata and the finished program lie beside the notebooks, and there is no book."""
    return re.sub(r"\[([^][]+)\]\(\.\./book/[^)]*\)", r"\1", text.replace("](../solutions/", "](./"))


def _homework(with_solutions: bool, command: str) -> nbformat.NotebookNode:
    cells = [
        new_markdown_cell(WELCOME.format(solutions=SOLUTIONS_ARE * with_solutions, command=command)),
        new_code_cell(
            "from pgmlib.workbook import check, checkpoints, hint, practice, progress"
            + ", solution" * with_solutions
        ),
    ]
    for section in sections():
        cells.append(new_markdown_cell(f"# {section.title}\n\n## Primer\n\n{unlinked(section.primer)}"))
        for q in section.questions:
            cells += [new_markdown_cell(unlinked(q.setting))] if q.setting else []
            cells += [
                new_markdown_cell(f"## {q.number} {q.title}\n\n{unlinked(q.problem)}"),
                new_code_cell(_check(TASKS[q.number])),
            ]
            for own in q.checkpoints:
                cells += [
                    new_markdown_cell(f"**{own.heading}**\n\n{own.problem}"),
                    new_code_cell(_check(TASKS[own.number])),
                ]
    cells += [
        new_markdown_cell(PROGRESS),
        new_code_cell("progress()"),
        new_markdown_cell(PRACTICE + " `exercise.solution()` shows the solution." * with_solutions),
        new_code_cell('exercise = practice("d-separation", seed=1)\nexercise'),
        new_code_cell('exercise.check("")'),
    ]
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i}"  # by which the student's own cells are told from these
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _check(task: Task) -> str:
    if file := task.kind.file:
        return (
            f'# Fill in {file}, which is beside this notebook, and save it.\ncheck("{task.name}", "{file}")'
        )
    # With nothing above it, a line of the proof has the number of its line in the cell.
    if task.kind.is_prose:
        return f'check("{task.name}", r"""\n\n""")'
    quotes = '"""\n\n"""' if task.by_hand else '""'
    return f'# Form: {task.kind.example}\ncheck("{task.name}", r{quotes})'


def _starter() -> str:
    """The hand-in, with the bodies of its two steps taken out."""
    source = (SOLUTIONS / "baum_welch.py").read_text(encoding="utf-8")
    lines = source.splitlines()
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and node.name in ("e_step", "m_step"):
            todo = f'    raise NotImplementedError("TODO: write {node.name}")'
            lines[node.body[0].end_lineno : node.end_lineno] = [todo]
    return "\n".join(lines) + "\n"

"""`pgmlib start`: a student's own folder."""

import ast
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pgmlib.workbook.course import TASKS
from pgmlib.workbook.exercises import KINDS
from pgmlib.workbook.sheets import blank_sheet
from pgmlib.workbook.texts import FIGURE, ROOT, SOLUTIONS, Question, sections, unlinked

WELCOME = """# Homework 1, and belief propagation

The questions come from CMU 10-708 (Spring 2020) and from Zhenke Wu's BIOSTAT 830 (Michigan, 2016).

Run the cell below first. Then type each answer between the quotes of its `check`, and press Shift+Enter.
A wrong answer is told why. `hint("1.3")` gives one more hint each time, and only `solution("1.3")` shows
the solution. To hand in, copy your answers to `answers.txt`. The solved notebooks are in `worked/`."""

PRACTICE = f"""# Practice

Each seed gives a new problem. The kinds are {", ".join(f'`"{kind}"`' for kind in KINDS)}.
Change the kind or the seed, and run the cell. When you are stuck, try `exercise.hint()` or `exercise.solution()`."""


def start(folder: Path) -> tuple[list[str], list[str]]:
    """Write the files that are missing. Return their names, and those of the files that were left alone."""
    written, kept = [], []
    for name, content in _files():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as file:
                file.write(content)
            written.append(name)
        except FileExistsError:
            kept.append(name)
    return written, kept


def _files() -> Iterator[tuple[str, bytes]]:
    notebook = _homework()
    yield "homework.ipynb", nbformat.writes(notebook).encode()
    yield "answers.txt", blank_sheet().encode()
    yield "baum_welch.py", _starter().encode()
    for name in sorted({name for cell in notebook.cells for _, name in FIGURE.findall(cell.source)}):
        yield f"figures/{name}", (SOLUTIONS / "figures" / name).read_bytes()
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        yield f"worked/{path.name}", path.read_bytes()
    for name in "errata.md", "baum_welch.py":
        yield f"worked/{name}", (SOLUTIONS / name).read_bytes()


def _homework() -> nbformat.NotebookNode:
    cells = [
        new_markdown_cell(WELCOME),
        new_code_cell("from pgmlib.workbook import check, hint, practice, solution"),
    ]
    for section in sections():
        cells.append(new_markdown_cell(f"# {section.title}\n\n## Primer\n\n{section.primer}"))
        for q in section.questions:
            cells += [new_markdown_cell(q.setting)] if q.setting else []
            cells += [
                new_markdown_cell(f"## {q.number} {q.title}\n\n{unlinked(q.problem)}"),
                new_code_cell(_check(q)),
            ]
    cells.append(new_markdown_cell(PRACTICE))
    cells += [
        new_code_cell('exercise = practice("d-separation", seed=1)\nexercise'),
        new_code_cell('exercise.check("")'),
    ]
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _check(q: Question) -> str:
    kind = TASKS[q.number].kind
    if kind.file:
        return '# Fill in baum_welch.py, which is beside this notebook, and save it.\ncheck("4.5", "baum_welch.py")'
    return f'# Form: {kind.example}\ncheck("{q.number}", r"")'


def _starter() -> str:
    """The hand-in, with the bodies of its two steps taken out."""
    source = (SOLUTIONS / "baum_welch.py").read_text(encoding="utf-8")
    lines = source.splitlines()
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and node.name in ("e_step", "m_step"):
            todo = f'    raise NotImplementedError("TODO: write {node.name}")'
            lines[node.body[0].end_lineno : node.end_lineno] = [todo]
    return "\n".join(lines) + "\n"

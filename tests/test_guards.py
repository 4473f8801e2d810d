"""The guards themselves: a notebook must fail when an output, a figure or a written answer is changed."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from pgmlib.workbook.texts import ROOT

NAME = "01_bayesian_networks"


def nbval(notebook, folder):
    nbformat.write(notebook, folder / "copy.ipynb")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-c",
        ROOT / "pyproject.toml",
        "-p",
        "no:cacheprovider",
        "copy.ipynb",
    ]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )


@pytest.fixture
def opening():
    """The first notebook, up to question 1.4, and then its Explore figure."""
    notebook = nbformat.read(ROOT / "notebooks" / f"{NAME}.ipynb", as_version=4)
    cells = notebook.cells
    stop = next(i for i, cell in enumerate(cells) if cell.source.startswith("## 1.4"))
    notebook.cells = cells[:stop] + [cell for cell in cells if "draw.trails(mine" in cell.source]
    return notebook


def test_an_altered_output_and_an_altered_figure_each_fail(opening, tmp_path):
    outputs = [
        output.data for cell in opening.cells for output in cell.get("outputs", []) if "data" in output
    ]
    next(data for data in outputs if "agrees" in data.get("text/markdown", ""))["text/markdown"] += "!"
    figure = next(data for data in outputs if "image/png" in data)
    figure["text/plain"] = re.sub(r"#\w+]", "#00000000]", figure["text/plain"])
    assert "2 failed" in nbval(opening, tmp_path).stdout


def test_a_wrong_written_answer_makes_its_notebook_raise(opening, tmp_path):
    for folder in "pgmlib", "solutions":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    text = tmp_path / "solutions" / f"{NAME}.md"
    text.write_text(text.read_text("utf-8").replace("**Answer.** False", "**Answer.** True", 1), "utf-8")
    assert "1.3: the written answer is True" in nbval(opening, tmp_path).stdout

"""`pgmlib start`."""

import json
import os
import re
import subprocess

import nbformat
from nbclient import NotebookClient

from pgmlib.workbook.cli import main
from pgmlib.workbook.texts import FIGURE, ROOT, questions


def test_a_new_folder_runs_reveals_nothing_and_is_never_overwritten(tmp_path, capsys):
    assert main(["start", str(tmp_path)]) == 0
    notebook = nbformat.read(tmp_path / "homework.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = json.dumps(notebook, ensure_ascii=False) + (tmp_path / "answers.txt").read_text("utf-8")
    assert not re.search("✓|✗|◐|Answer\\.|Hint \\d", shown)
    for number, q in questions().items():
        assert f"{number}: unanswered" in shown
        assert not q.answer or len(q.answer) < 8 or q.answer not in shown
        assert all(
            (tmp_path / "figures" / name).exists() for _, name in FIGURE.findall(q.setting + q.problem)
        )
    assert "alpha_tilde" not in (tmp_path / "baum_welch.py").read_text()
    assert len(list(tmp_path.glob("worked/*.ipynb"))) == 5
    assert main(["check", str(tmp_path)]) == 0 and "0 of 40" in capsys.readouterr().out

    (tmp_path / "answers.txt").write_text("mine")
    (tmp_path / "baum_welch.py").unlink()
    assert main(["start", str(tmp_path)]) == 0
    assert (tmp_path / "answers.txt").read_text() == "mine" and (tmp_path / "baum_welch.py").exists()


def test_a_starter_for_a_class_does_not_mention_the_solutions(tmp_path):
    assert main(["start", str(tmp_path), "--no-solutions"]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {
        "homework.ipynb",
        "answers.txt",
        "baum_welch.py",
        "figures",
    }
    cells = nbformat.read(tmp_path / "homework.ipynb", as_version=4).cells
    assert not any(re.search(r"solution\(|worked/|import.*solution", cell.source) for cell in cells)


def test_the_command_that_it_names_works_without_an_active_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    main(["start", str(tmp_path)])
    welcome = nbformat.read(tmp_path / "homework.ipynb", as_version=4).cells[0].source
    (command,) = re.findall("`([^`]*pgmlib check)`", welcome)
    assert b"0 of 40" in subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).stdout

"""A notebook as a hand-in: read from its file, and the same marks in the kernel."""

import json
import os

import pytest
from handins import RIGHT, SHEET, STORED, check_json, command, notebook, written, zipped

from pgmlib.workbook import check, progress, session
from pgmlib.workbook.handin.notebooks import read_notebook

OLD = (STORED / "homework-format-1.ipynb").read_text("utf-8")
STAGES = {"3.2.1": "C-E, A-D", "3.2.2": "B-E, B-D", "3.2.3": "ABDE-BCDE: BDE", "3.2.4": "ABDE --- BCDE"}


@pytest.fixture
def restart(tmp_path, monkeypatch):
    def fresh_kernel():
        monkeypatch.setattr(session, "_answers", {})
        monkeypatch.setattr(session, "_shown", {})

    monkeypatch.chdir(tmp_path)
    fresh_kernel()
    return fresh_kernel


def save(folder, answers):
    written(folder, {"homework.ipynb": notebook(*(f"check({n!r}, {text!r})" for n, text in answers.items()))})


def test_a_notebook_of_format_1_earns_its_marks_and_brings_its_program(tmp_path):
    written(tmp_path, {"homework.ipynb": OLD, "baum_welch.py": RIGHT})
    code, results, totals, _ = check_json(tmp_path / "homework.ipynb")
    assert (code, totals["homework"]["points"], totals["lecture"]["points"]) == (0, 40, 4)
    assert (results["2.1"]["status"], results["2.2"]["status"]) == ("self-assess", "unanswered")


def test_a_zip_is_checked_like_its_folder(tmp_path):
    written(tmp_path, {"mine.zip": zipped({"hw/homework.ipynb": OLD, "hw/baum_welch.py": RIGHT})})
    assert check_json(tmp_path / "mine.zip")[2]["homework"]["points"] == 40


@pytest.mark.parametrize(
    "cells, text",
    [
        (['check("2.1", r"""\nSay "so" \\alpha\n\nit\'s""")'], '\nSay "so" \\alpha\n\nit\'s'),
        (['%time 1\n!ls\nprint(workbook.check(answer="a", number="2.1"))'], "a"),
        (['proof = "a"', 'print(proof)\nresult = check("2.1", proof)\nproof = "b"'], "a"),
        (['check("2.1", [1 / 4, frozenset("A")])'], "{0.25, {A}}"),
        (['exercise.check("b")', '# check("2.1", "b")\ncheck("2.1", "a")'], "a"),
    ],
)
def test_ways_to_write_a_call(cells, text):
    found = [a for a in read_notebook(notebook(*cells)) if not a.is_aside]
    assert [(a.number, a.text, a.doubt) for a in found] == [("2.1", text, "")]


@pytest.mark.parametrize(
    "cell",
    [
        'check("1.1", open("ran", "w").write("x"))',
        'a = ["T"]\na.pop()\ncheck("1.1", a)',
        'a = "T"\nfor a in "F": check("1.1", a)',
        'check("1.1", r"True, "by" a theorem")',
        'check("1.1", "True", "F")',
        '# Form: true or false, then your reason True\ncheck("1.1", r"")',
        'check("1.1", "T")\ncheck("1.1", "F")',
    ],
)
def test_what_cannot_be_read_is_reported_with_its_cell_and_never_run(tmp_path, restart, cell):
    written(tmp_path, {"homework.ipynb": notebook("import os", cell, 'check("1.2", "T")')})
    code, results, _, _ = check_json()
    assert (code, results["1.1"]["status"], results["1.2"]["status"]) == (1, "unreadable", "correct")
    assert "ell 2" in results["1.1"]["feedback"] and not (tmp_path / "ran").exists()


def test_a_proof_in_a_text_cell_of_ones_own_counts():
    cells = json.loads(OLD)["cells"]
    at = next(i for i, cell in enumerate(cells) if 'check("2.2"' in "".join(cell["source"]))
    cells.insert(at, {"cell_type": "markdown", "id": "5f2c", "source": "Invert the block."})
    assert ("2.2", "Invert the block.") in [
        (a.number, a.text) for a in read_notebook(json.dumps({"cells": cells}))
    ]


def test_a_damaged_notebook_is_named(tmp_path):
    code, _, _, error = check_json(written(tmp_path, {"homework.ipynb": OLD[:5000]}))
    assert code == 2 and "homework.ipynb: not a Jupyter notebook" in error


@pytest.mark.parametrize("paths", [[], ["answers.txt", "homework.ipynb"]])
def test_a_sheet_and_a_notebook_that_disagree(tmp_path, restart, paths):
    sheet = SHEET.replace("1.4: True", "1.4: False").replace("1.5: True", "1.5: yes").replace("1.6: True", "")
    written(tmp_path, {"homework.ipynb": OLD, "answers.txt": sheet})
    _, results, totals, _ = check_json(*paths)
    assert totals["homework"]["points"] == 29 and results["1.4"]["status"] == "unreadable"
    assert all(name in results["1.4"]["feedback"] for name in ("answers.txt", "homework.ipynb", "disagree"))
    assert "disagree" in repr(progress())


def test_stages_get_the_same_marks_in_the_kernel_after_a_restart_and_from_the_command(tmp_path, restart):
    first = {number: check(number, text).points for number, text in STAGES.items()}
    save(tmp_path, STAGES)
    assert first["3.2.1"] == 0 and first["3.2.3"] == first["3.2.4"] == 3
    for number, text in reversed(STAGES.items()):
        restart()
        assert check(number, text).points == first[number] == check_json()[1][number]["points"]


def test_mending_a_stage_names_the_later_marks_that_it_moves(tmp_path, restart):
    before = {number: check(number, text) for number, text in STAGES.items()}
    assert "later" not in check("3.2.1", STAGES["3.2.1"]).advice
    mended = STAGES | {"3.2.1": "C-E", "3.2.2": "B-E"}
    advice = [check(number, mended[number]).advice for number in ("3.2.1", "3.2.2")][-1]
    save(tmp_path, mended)
    now = progress()
    assert now.results["3.2.3"].points < before["3.2.3"].points and now.results["3.2.3"].headline in advice
    assert now.totals["homework"]["points"] == check_json()[2]["homework"]["points"]


def test_the_later_of_the_kernel_and_the_saved_file_counts(tmp_path, restart):
    check("3.2.1", "C-E"), check("3.2.2", "B-E")
    save(tmp_path, STAGES)
    for saved_at, is_followed in (0, False), (2**32, True):
        os.utime(tmp_path / "homework.ipynb", (saved_at, saved_at))
        assert (check("3.2.3", STAGES["3.2.3"]).points == 3) == is_followed


def test_progress_gives_the_total_and_what_is_not_saved(tmp_path, restart):
    command("start", tmp_path)
    (tmp_path / "answers.txt").write_text("1.1: T\n1.2: F")
    check("1.4", "T")
    shown = repr(progress())
    assert "1 of 40" in shown and "Right: 1.1\n" in shown and "Wrong: 1.2\n" in shown
    assert "Still to do: 1.3, 1.4" in shown and "for 1.4 is not in the saved work" in shown

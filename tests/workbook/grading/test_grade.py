"""`pgmlib grade` gives no mark in silence, and loses nothing."""

import errno
import os
from dataclasses import replace

import pytest
from handins import RIGHT, SHEET, STORED, notebook

from pgmlib.workbook.course import TASKS
from pgmlib.workbook.grading import workers

WRONG = SHEET.replace("1.1: True", "1.1: False")
NO_K = RIGHT.replace("(K * visits)", "visits")


@pytest.mark.parametrize("newer", ["answers-1.txt", "answers (1).txt", "final/answers.txt"])
def test_an_old_sheet_does_not_win(course, newer):
    row = course.grade({"kim/answers.txt": WRONG, f"kim/{newer}": SHEET})["kim"]
    assert (row["1.1"], row["1.2"], row["homework_out_of"]) == ("", "1", "39") and newer in row["notes"]


def test_several_programs(course):
    starter = "def e_step(*a): raise NotImplementedError\nm_step = e_step"
    rows = course.grade(
        {
            "kim/baum_welch.py": NO_K,
            "kim/baum_welch (1).py": RIGHT,
            "li/baum_welch.py": starter,
            "li/mine.py": RIGHT,
        }
    )
    assert (rows["kim"]["4.5"], rows["li"]["4.5"]) == ("", "10") and "not baum_welch.py" in rows["li"][
        "notes"
    ]
    assert "baum_welch (1).py earns 10" in course.feedback("kim")


@pytest.mark.parametrize(
    "files, empty",
    [
        ({"baum_welch.py": "def e_step(:"}, "4.5"),
        ({"baum_welch.py": RIGHT.replace("    N, T, K = X.shape", "    while True: pass")}, "4.5"),
        ({"hw.ipynb": notebook(RIGHT)}, "4.5"),
        ({"answers.txt": b"\0\1"}, "1.1"),
        ({"answers.docx": b"PK\3\4"}, "1.1"),
        ({"answers.txt": "1.1: perhaps"}, "1.1"),
        ({"answers.txt": "1. True\n1.2: T"}, "1.1"),
        ({"answers.txt": "1.1: T", "drawings.pdf": "%PDF"}, "3.2.4"),
        ({"answers.txt": "3.2.1: see my drawing\n3.2.2: B-E, B-D"}, "3.2.2"),
        ({"answers.txt": "3.1.4: n log n"}, "3.1.4"),
        ({"hw.tar.gz": "x"}, "4.5"),
        ({"README.txt": SHEET}, "1.1"),
    ],
    ids=range(12),
)
def test_work_that_could_not_be_read_is_never_a_zero(course, files, empty):
    row = course.grade({f"kim/{name}": content for name, content in files.items()})["kim"]
    (by_hand,) = [line for line in course.rows() if line["question"] == f"Q{empty}"]
    assert row[empty] in ("", "self-assess") and row["notes"]
    assert float(by_hand["out_of"]) == TASKS[empty].points + TASKS[empty].hand_points


def test_work_that_is_absent_is_a_zero_with_a_note(course):
    row = course.grade({"kim/answers.txt": (STORED / "answers-format-1-blank.txt").read_text()})["kim"]
    assert (row["1.1"], row["4.5"], row["homework_out_of"]) == ("0", "0", "40")
    assert "is blank" in row["notes"] and "no baum_welch.py" in row["notes"]


def test_a_fault_in_one_checker_costs_nothing(course, monkeypatch):
    monkeypatch.setitem(TASKS, "3.1.4", replace(TASKS["3.1.4"], judge=lambda said: 1 / 0))
    row = course.grade({"kim/answers.txt": SHEET})["kim"]
    assert (row["homework_points"], row["homework_left_to_mark"]) == ("26", "64") and "3.1.4" in row["notes"]


def test_each_student_gets_a_feedback_file_whatever_the_name(course):
    names = ["k" * 253, "k" * 252 + "x", "=SUM(1,2)"]
    rows = course.grade({f"{name}/answers.txt": SHEET for name in names})
    assert (
        set(rows) == {*names[:2], "'=SUM(1,2)"} and len(list(course.folder.glob("marks-feedback/*.txt"))) == 3
    )


def outputs(course):
    paths = [*course.folder.glob("marks*.*"), *course.folder.glob("marks-feedback/*.txt*")]
    return {path.name: path.read_bytes() for path in paths}


def test_a_full_disk_truncates_nothing(course, monkeypatch):
    def full(descriptor):
        os.ftruncate(descriptor, 5)
        raise OSError(errno.ENOSPC, "No space left on device")

    course.grade({"kim/answers.txt": SHEET})
    before = outputs(course)
    monkeypatch.setattr(os, "fsync", full)
    assert course.grade({"kim/answers.txt": WRONG}) is None and "No space" in course.errors
    assert outputs(course) == before and not list(course.folder.rglob("*.part"))


def test_ctrl_c_keeps_the_table_and_the_rows_so_far(course, monkeypatch):
    def interrupted(students, seconds, scripts=workers.scripts):
        yield from scripts(students[:1], seconds)
        raise KeyboardInterrupt

    course.grade({"kim/answers.txt": SHEET, "li/answers.txt": SHEET})
    before = outputs(course)
    monkeypatch.setattr(workers, "scripts", interrupted)
    course.grade({"kim/answers.txt": WRONG})
    assert course.code == 130 and before.items() < outputs(course).items()
    assert [row["homework_points"] for row in course.rows("marks-unfinished.csv")] == ["29"]


def test_only_a_file_that_a_person_edited_is_copied(course):
    course.grade({"kim/answers.txt": SHEET})
    (course.folder / "marks.csv").write_text("my own marks")
    course.grade({"kim/answers.txt": WRONG})
    assert {path.name: path.read_text() for path in course.folder.rglob("*.old")} == {
        "marks.csv.1.old": "my own marks"
    }


def test_workers_give_the_same_files_as_one_process(course, monkeypatch):
    files = {f"s{i}/answers.txt": WRONG if i % 3 else SHEET for i in range(8)}
    files |= {f"s{i}/baum_welch.py": NO_K if i % 2 else RIGHT for i in range(8)}
    found = []
    for cores in 1, 2:
        monkeypatch.setattr(workers, "cores", lambda cores=cores: cores)
        course.grade(files)
        found.append(outputs(course))
    assert found[0] == found[1]
    summary = found[0]["marks-summary.txt"].decode()
    assert "mean 0.38 of 1 (n = 8)" in summary and "slip, from 4: there is no K in the variance" in summary
    assert "wrong answer, from 5" in summary

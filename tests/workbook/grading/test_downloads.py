"""Finding the students, in each platform's download."""

import pytest
from handins import RIGHT, SHEET, written, zipped

from pgmlib.workbook.grading import downloads
from pgmlib.workbook.handin import files

WORK = {"answers.txt": SHEET, "baum_welch.py": RIGHT}
CANVAS = {
    "leekim_0123_901_answers-1.txt": SHEET,
    "leekim_0123_902_baum_welch-1.py": "from steps import *",
    "leekim_0123_903_steps-1.py": RIGHT,
    "leekim_0123_904_my_proofs.pdf": "%PDF",
    "leekim_LATE_77_905_hw_1.zip": zipped({f"hw/{name}": text for name, text in WORK.items()}),
    "LATE_anon_x7Qa_906_answers.txt": "1.1: T",
}
MOODLE = {
    "Zoë O'Neil_41_assignsubmission_file_/answers.txt": SHEET,
    "Zoë O'Neil_41_assignsubmission_onlinetext_/onlinetext.html": "<p>",
    "Al Bo_42_assignsubmission_file/answers.txt": "1.1: T",
    "Al Bo_43_assignsubmission_file_baum_welch.py": RIGHT,
}
GRADESCOPE = {
    "assignment_9_export/submission_1/answers.txt": SHEET,
    "assignment_9_export/submission_2/answers.txt": "1.1: T",
    "assignment_9_export/submission_metadata.yml": """---
submission_1:
  :submitters:
  - {":name": A One, ":sid": 0017}
  - :name: B Two
    :sid:
    :email: b@example.org
  :created_at: 2020-02-03 10:00:00.000000000 Z
""",
}
PLATFORMS = [
    (CANVAS, {("leekim", "0123", "no", "40"), ("leekim", "77", "yes", "40"), ("anon", "x7Qa", "yes", "1")}),
    (MOODLE, {("Zoë O'Neil", "41", "", "30"), ("Al Bo", "42", "", "1"), ("Al Bo", "43", "", "10")}),
    (GRADESCOPE, {("A One", "0017", "", "30"), ("B Two", "b@example.org", "", "30"), ("submission_2", "", "", "1")}),
    ({".Kim/answers.txt": SHEET, "__Li/a/b/c/Answers.TXT": "1.1: T", "Jo.zip": zipped(WORK), "__MACOSX/._a": ""},
     {(".Kim", "", "", "30"), ("__Li", "", "", "1"), ("Jo", "", "", "40")}),
]  # fmt: skip


@pytest.mark.parametrize("packing", ["folder", "zip", "one level too high", "a zip in a folder"])
@pytest.mark.parametrize("download, students", PLATFORMS, ids=["Canvas", "Moodle", "Gradescope", "folders"])
def test_one_row_a_student(course, download, students, packing):
    if "zip" in packing:
        rows = course.grade({"all.zip": zipped(download)}, "class/all.zip" if packing == "zip" else "class")
    else:
        rows = course.grade({"hw1/" * (packing != "folder") + name: text for name, text in download.items()})
    assert {
        (row["name"], row["id"], row["late"], row["homework_points"]) for row in rows.values()
    } == students


def test_other_files_are_listed_and_loose_ones_named(course):
    rows = course.grade(CANVAS | {"stray.txt": SHEET})
    assert "my_proofs.pdf" in rows["leekim (0123)"]["notes"] and "stray.txt" in course.output


def test_a_class_beside_other_folders_is_not_marked_as_one_student(course):
    rows = course.grade({f"hw1/{name}/answers.txt": SHEET for name in "abc"} | {"slides/a.pdf": ""})
    assert rows["hw1"]["homework_points"] == "" and "several students" in rows["hw1"]["notes"]


def test_one_students_folder_is_no_class(course):
    assert course.grade(WORK | {"worked/baum_welch.py": RIGHT, "figures/a.svg": ""}) is None
    assert "pgmlib check" in course.errors


@pytest.mark.parametrize("name", ["../out.txt", "a/../../out.txt", "/out.txt", "..\\out.txt", "C:/out.txt"])
def test_an_archive_that_escapes_is_refused(course, name):
    archive = zipped({"a/answers.txt": SHEET, name: "x"})
    rows = course.grade({"kim/hw.zip": archive, "li/answers.txt": SHEET})
    assert "outside" in rows["kim"]["notes"] and (rows["kim"]["1.1"], rows["li"]["1.1"]) == ("", "1")
    assert course.grade(source="class/kim/hw.zip") is None and "outside" in course.errors


def test_an_archive_past_the_limit_is_refused(course, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10**5)
    monkeypatch.setattr(downloads, "MAX_CLASS_BYTES", 10**5)
    rows = course.grade({"kim/hw.zip": zipped({"a/big.pdf": bytes(10**6)}), "li/hw.zip": b"PK damaged"})
    assert "refused" in rows["kim"]["notes"] and "damaged" in rows["li"]["notes"]
    assert course.grade(source="class/kim/hw.zip") is None and "100,000 bytes" in course.errors


def test_a_file_outside_the_students_folder_is_not_read(tmp_path):
    written(tmp_path, {"kim/a.txt": "", "li/answers.txt": SHEET})
    with pytest.raises(files.CannotRead, match="leads out"):
        files.contents(tmp_path / "kim" / ".." / "li" / "answers.txt", 10**6, within=tmp_path / "kim")


def test_a_student_may_keep_code_and_answers_in_folders_of_their_own(course):
    rows = course.grade(
        {"kim/code/baum_welch.py": RIGHT, "kim/text/answers.txt": SHEET, "kim/plots/a.py": ""}
    )
    assert rows["kim"]["homework_points"] == "40"

import csv
import io

import pytest
from handins import command, written


class Course:
    """A grader's folder, with the class in `class/`."""

    def __init__(self, folder):
        self.folder, self.by_hand = folder, folder / "marks-by-hand.csv"

    def grade(self, files=None, source="class"):
        written(self.folder / "class", files or {})
        self.code, self.output, self.errors = command(
            "grade", self.folder / source, "--csv", self.folder / "marks.csv", "--time-limit", 0.5
        )
        return {row["student"]: row for row in self.rows("marks.csv")} if self.code == 0 else None

    def rows(self, name="marks-by-hand.csv", separator=","):
        text = (self.folder / name).read_bytes().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))

    def save(self, rows, separator=",", encoding="utf-8"):
        with self.by_hand.open("w", newline="", encoding=encoding, errors="replace") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def feedback(self, student):
        return (self.folder / "marks-feedback" / f"{student}.txt").read_text("utf-8")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)

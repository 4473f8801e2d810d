"""The examples in the manual run, and print what it says."""

import doctest
import re

import pytest

from pgmlib.workbook.texts import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/notation.md", "docs/pictures.md"])
def test_transcripts(page):
    wrapped = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    failed, tried = doctest.testfile(
        str(ROOT / page), module_relative=False, optionflags=wrapped, encoding="utf-8"
    )
    assert tried and not failed


def test_the_students_guide():
    names = {}
    for block in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/students.md").read_text("utf-8"), re.DOTALL
    ):
        exec(block, names)
    assert names["exercise"].kind == "elimination" and "guess" in names

"""Written mathematics, for the tests of checking steps."""

import re
from pathlib import Path

from pgmlib.workbook.course import TASKS
from pgmlib.workbook.steps import judge

_TEXT = (Path(__file__).parent / "workbook" / "steps" / "true_steps.txt").read_text("utf-8")
TRUE_STEPS = re.findall(r"(?m)^== (\S+)\n((?:(?!== ).*\n)*)", _TEXT)


def steps(number, text):
    return judge(text, TASKS[number].mathematics)

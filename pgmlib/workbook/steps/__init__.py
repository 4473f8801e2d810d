"""Checking mathematics as it is written, by trying each relation in small random models.

`reading/` turns text into claims, `models/` gives each name a value, and `verdicts.py` says which claims hold.
Between them, `evaluation.py` computes one side of a claim, and `trial.py` compares the two sides.
"""

from pgmlib.workbook.steps.models.model import Topic
from pgmlib.workbook.steps.verdicts import Step, judge

__all__ = ["Step", "Topic", "judge"]

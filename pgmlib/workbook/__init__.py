"""The workbook: the questions, their checkers, and practice problems."""

from pgmlib.workbook.display import primer, problem, solution
from pgmlib.workbook.examples import bold, compare, compare_table
from pgmlib.workbook.exercises import practice
from pgmlib.workbook.handin.program.judging import run_tiny_case, tiny_case
from pgmlib.workbook.key import confirm, verify
from pgmlib.workbook.models import nile
from pgmlib.workbook.session import check, checkpoints, hint, progress
from pgmlib.workbook.texts import hand_in

__all__ = [
    "bold",
    "check",
    "checkpoints",
    "compare",
    "compare_table",
    "confirm",
    "hand_in",
    "hint",
    "nile",
    "practice",
    "primer",
    "problem",
    "progress",
    "run_tiny_case",
    "solution",
    "tiny_case",
    "verify",
]

"""The workbook: the questions, their checkers, and practice problems."""

from pgmlib.workbook.display import primer, problem, solution
from pgmlib.workbook.key import confirm
from pgmlib.workbook.models import nile
from pgmlib.workbook.texts import hand_in

__all__ = ["confirm", "hand_in", "nile", "primer", "problem", "solution"]

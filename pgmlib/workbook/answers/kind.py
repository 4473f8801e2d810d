"""What every kind of answer offers: it can be read, shown and compared."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from pgmlib.workbook.answers.notation import uncommented

Said = TypeVar("Said")
_PLACEHOLDERS = "", "?", "todo", "tbd", "n/a", "idk", "skip", "not done", "not done yet"


@dataclass(frozen=True)
class Kind(Generic[Said]):
    """A kind of answer, such as a verdict or a list of edges."""

    read: Callable[[str], Said]
    """From the text as it was typed to its one meaning. Raises `Unreadable` if it has none, or several."""
    show: Callable[[Said], str]
    """That meaning in words, so that a student can see how the answer was read."""
    example: str
    """The notation. It must give nothing away."""
    same: Callable[[Said, Said], bool] = operator.eq
    """Whether an answer says what an exact one says."""
    is_prose: bool = False
    """Whether the text is kept whole. Otherwise a `#` starts a comment."""
    file: str = ""
    """If the answer is the path of a file: the usual name of that file."""

    def is_blank(self, text: str) -> bool:
        if not (self.is_prose or self.file or re.match(r"\s*#\w", text)):  # "#2" may be meant as an answer
            text = uncommented(text)
        return text.strip(" \t\r\n.…_-\u00a0\u200b").lower() in _PLACEHOLDERS

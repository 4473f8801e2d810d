"""CSV files that a spreadsheet shows as text, and that are read back however it saves them."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pgmlib.workbook.answers.notation import printable
from pgmlib.workbook.handin.files import CannotRead, decoded

SEPARATORS = ",;\t"


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    separator: str = ","

    def encoded(self) -> bytes:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=self.separator).writerows([self.header, *self.rows])
        # Excel reads a name such as Zoë rightly only after a byte-order mark.
        return buffer.getvalue().encode(
            "ascii" if buffer.getvalue().isascii() else "utf-8-sig", errors="replace"
        )


def as_text(cell: str, separator: str = ",") -> str:
    """Put ' before each sign that starts a formula, wherever a spreadsheet with any separator would start a cell."""
    cell = "\n".join(map(printable, cell.splitlines()))
    others = SEPARATORS.replace(separator, "")
    return re.sub(rf"(?m)(^|[{others}])([ \"]*)(?=[=+@-])", r"\1\2'", cell)


def read_table(content: bytes, columns: Collection[str]) -> Table:
    """The rows below the first line that names these columns. That line tells the separator."""
    text = io.StringIO(decoded(content), newline="")
    for line in text:
        for separator in SEPARATORS:
            header = next(csv.reader([line[:2_000]], delimiter=separator, skipinitialspace=True), [])
            if set(columns) <= set(names(header)):
                try:
                    rows = list(csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True))
                except csv.Error as error:
                    raise CannotRead(f"a quotation mark in it is out of place ({error})") from None
                return Table(header, [row for row in rows if "".join(row).strip()], separator)
    raise CannotRead(f"no line of it names the columns {', '.join(columns)}")


def names(header: Iterable[str]) -> list[str]:
    return [re.sub(r"[ -]", "_", name.strip().lower()) for name in header]


def number(cell: str) -> float | None:
    """A number with a decimal point or a decimal comma, or None."""
    text = cell.strip().lstrip("'").replace(",", ".").replace("−", "-")
    return float(text) if re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", text) else None

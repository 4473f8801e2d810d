"""Formulas reach GitHub's typesetter as they were written.

GitHub parses the Markdown first, and looks for dollars afterwards. So two underscores can turn into
emphasis, and a backslash before punctuation is dropped. docs/maintaining.md says what to write.
"""

import html
import re

import cmarkgfm
import nbformat
import pytest

from pgmlib.workbook.texts import ROOT

CODE = re.compile(r"^ *```.*?^ *```|`[^`\n]+`", re.DOTALL | re.MULTILINE)
FORMULA = re.compile(r"\$\$.+?\$\$|(?<![\\$])\$(?!\s)(?:[^$\n]|\n(?!\n))+?(?<!\s)\$", re.DOTALL)
FILES = sorted(
    path
    for pattern in ("*.md", "docs/**/*.md", "solutions/*.md", "notebooks/*.ipynb")
    for path in ROOT.glob(pattern)
)


def broken(markdown):
    """The formulas that do not come through GitHub's parser in one piece."""
    markdown = CODE.sub("code", markdown)
    page = cmarkgfm.github_flavored_markdown_to_html(markdown)
    parsed = " ".join(html.unescape(page).split())
    found = []
    for formula in FORMULA.findall(markdown):
        # The parser reads the row break of a displayed formula as one escaped backslash.
        wanted = " ".join((formula.replace("\\\\", "\\") if formula.startswith("$$") else formula).split())
        before, present, after = parsed.partition(wanted)
        if present:
            parsed = before + after  # a sound copy must not vouch for a broken one
        else:
            found.append(formula)
    return found


def texts(path):
    if path.suffix == ".md":
        return [path.read_text(encoding="utf-8")]
    return [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "markdown"]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_formula_survives_the_parser(path):
    assert [formula for text in texts(path) for formula in broken(text)] == []


@pytest.mark.parametrize(
    "trap",
    [
        r"$\mathbf{x}_t$ and $z_{ti}$",
        r"$z_{ti}$" + "\n\n" + r"$\mathbf{x}_t$ and $z_{ti}$",
        r"$a^*$ and $b^*$",
        r"$\{0, 1\}$",
        r"$a\,b$",
        "$$\na\n+ b\n$$",
        "| a | b |\n|---|---|\n| $p(x | y)$ | 1 |",
    ],
)
def test_that_test_catches_the_known_traps(trap):
    assert broken(trap)


@pytest.mark.parametrize("sound", [r"$\mathbf x_t$ and $z_{ti}$", r"$\mathrm{pa}_ i$ and $z_{ti}$"])
def test_the_advised_spellings_are_sound(sound):
    assert len(FORMULA.findall(sound)) == 2 and broken(sound) == []

"""Each notebook, run once from top to bottom in this process, for the tests beside this file."""

import ast
import io
from contextlib import redirect_stdout
from functools import cache

import nbformat
import pytest

from pgmlib import workbook
from pgmlib.workbook.texts import ROOT, sections


@cache
class Run:
    """A notebook after Run All: its cells, their outputs, its variables, and what it compared with the texts."""

    def __init__(self, section):
        self.section, self.variables, self.comparisons = section, {}, []
        cells = nbformat.read(ROOT / "notebooks" / f"{section.name}.ipynb", as_version=4).cells
        self.cells = [cell for cell in cells if cell.cell_type == "code" and "live" not in self.tags(cell)]
        self.play_cells = [cell for cell in self.cells if "play" in self.tags(cell)]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(workbook, "compare", self.recording(workbook.compare))
            patch.setattr(workbook, "compare_table", self.recording(workbook.compare_table))
            self.outputs = {
                cell.id: self.output(ast.parse(cell.source), self.variables) for cell in self.cells
            }
        self.comparisons = list(self.comparisons)  # later runs of a cell add nothing to this copy

    def recording(self, function):
        calls = self.comparisons

        def recorded(place, *arguments):
            *heading, computed = arguments
            arguments = (*heading, list(computed) if heading else computed)  # rows may come from a generator
            calls.append((function, place, arguments))
            return function(place, *arguments)

        return recorded

    @staticmethod
    def tags(cell):
        return cell.metadata.get("tags", [])

    @staticmethod
    def output(code, variables):
        """What a cell prints, and the text of the value that it ends with. A picture's has a checksum."""
        shown = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else ast.Constant(None)
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, "<cell>", "exec"), variables)
            value = eval(
                compile(ast.fix_missing_locations(ast.Expression(shown)), "<cell>", "eval"), variables
            )
        return printed.getvalue() + repr(value)

    def again(self, cell, **inputs):
        """The output of one cell when it is run after all the others, with these inputs typed into it."""
        code, at_the_end = ast.parse(cell.source), dict(self.variables)
        for line in code.body:
            if isinstance(line, ast.Assign) and (name := ast.unparse(line.targets[0]).strip("()")) in inputs:
                line.value = ast.parse(inputs.pop(name), mode="eval").body
        assert not inputs, f"the cell has no such input: {inputs}"
        try:
            return self.output(code, self.variables)
        finally:
            self.variables.update(at_the_end)


@pytest.fixture(scope="session", params=sections(), ids=lambda section: section.name)
def run(request):
    return Run(request.param)


@pytest.fixture(scope="session")
def runs():
    return list(map(Run, sections()))

"""The `pgmlib` command. Each subcommand imports only what it needs, so that checking starts quickly."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from pgmlib.workbook.answers.notation import printable
from pgmlib.workbook.course import totals
from pgmlib.workbook.files import CannotRead
from pgmlib.workbook.program.judging import TIME_LIMIT
from pgmlib.workbook.submissions import mark_paths, report
from pgmlib.workbook.task import CORRECT, INCORRECT, PARTIAL, SELF_ASSESS, UNREADABLE

STYLES = {
    CORRECT: "green",
    PARTIAL: "yellow",
    INCORRECT: "red",
    UNREADABLE: "magenta",
    SELF_ASSESS: "blue",
    "heading": "bold",
}


def _start(options: argparse.Namespace) -> int:
    from pgmlib.workbook.starting import start

    written, kept = start(options.folder)
    print(
        f"Wrote {len(written)} files in {options.folder}"
        + (f", and left {len(kept)} as they were." if kept else ".")
    )
    print(f'Open it with: jupyter lab "{options.folder / "homework.ipynb"}"')
    return 0


def _check(options: argparse.Namespace) -> int:
    results, errors = mark_paths(options.paths, options.time_limit)
    if options.json:
        print(
            json.dumps(
                {"results": [result.as_json() for result in results], "totals": totals(results)}, indent=1
            )
        )
    else:
        from rich.console import Console
        from rich.text import Text

        console = Console()
        for kind, line in report(results):
            indent = "    " * (kind == "detail")
            pieces = (
                Text(line).wrap(console, console.width - len(indent)) if console.is_terminal else [Text(line)]
            )
            for piece in pieces:
                console.print(Text(indent) + piece, style=STYLES.get(kind), soft_wrap=True)
    for error in errors:
        print(f"pgmlib: {error}", file=sys.stderr)
    return 2 if errors else int(any(result.status in (PARTIAL, INCORRECT, UNREADABLE) for result in results))


def _grade(options: argparse.Namespace) -> int:
    from pgmlib.workbook.grading import grade

    for line in grade(options.folder, options.csv, options.time_limit):
        print(printable(line))
    return 0


def _book(options: argparse.Namespace) -> int:
    try:
        from pgmlib.workbook.book import build
    except ModuleNotFoundError as error:
        raise CannotRead(
            f'the book needs {error.name}: in a clone of pgmlib, run pip install ".[book]"'
        ) from None
    for path in build(options.folder):
        print(f"Wrote {path}")
    return 0


def _seconds(text: str) -> float:
    if not 0 < float(text) <= 3600:
        raise argparse.ArgumentTypeError("give between 0 and 3600 seconds")
    return float(text)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="pgmlib", description="A workbook on probabilistic graphical models."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    start = commands.add_parser("start", help="write a folder to work in; never overwrites")
    check = commands.add_parser("check", help="check answer sheets and baum_welch.py files (runs their code)")
    grade = commands.add_parser("grade", help="check a class, one folder a student (runs their code)")
    book = commands.add_parser("book", help="build the PDFs and the site")
    for command, run in (start, _start), (check, _check), (grade, _grade), (book, _book):
        command.set_defaults(run=run)
    for command in start, grade, book:
        command.add_argument("folder", type=Path, metavar="DIR")
    check.add_argument(
        "paths", type=Path, nargs="+", metavar="PATH", help="a sheet, a .py file, or a folder with both"
    )
    check.add_argument("--json", action="store_true", help="print the results as JSON")
    grade.add_argument("--csv", type=Path, required=True, metavar="FILE", help="where to write the table")
    for command in check, grade:
        limit = f"for running a baum_welch.py (default: {TIME_LIMIT:g})"
        command.add_argument("--time-limit", type=_seconds, default=TIME_LIMIT, metavar="SECONDS", help=limit)

    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console that lacks ✓ shows ? in its place
    try:
        return options.run(options)
    except (CannotRead, OSError) as error:
        print(f"pgmlib: {printable(str(error))}", file=sys.stderr)
        return 2

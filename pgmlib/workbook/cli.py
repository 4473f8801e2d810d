"""The `pgmlib` command. Each subcommand imports only what it needs, so that checking starts quickly."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from pgmlib.workbook.answers.notation import printable
from pgmlib.workbook.course import totals
from pgmlib.workbook.handin import reports
from pgmlib.workbook.handin.files import CannotRead
from pgmlib.workbook.handin.marks import Marks, marked
from pgmlib.workbook.handin.program.judging import TIME_LIMIT
from pgmlib.workbook.handin.submissions import submissions
from pgmlib.workbook.handin.writing import write_whole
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

    written, kept = start(options.folder, with_solutions=not options.no_solutions)
    print(
        f"Wrote {len(written)} files in {options.folder}"
        + (f", and left {len(kept)} as they were." if kept else ".")
    )
    print(f'Open it with: jupyter lab "{options.folder / "homework.ipynb"}"')
    return 0


def _check(options: argparse.Namespace) -> int:
    handed_in = list(submissions(options.paths or [Path()]))
    if options.gradescope and len(handed_in) > 1:
        raise CannotRead("--gradescope takes one student's work: one folder, or one file of each kind")
    everything = [marked(submission, options.time_limit) for submission in handed_in]
    results = [result for marks in everything for result in marks.results]
    errors = [error for marks in everything for error in marks.errors]
    if options.gradescope:
        options.gradescope.parent.mkdir(parents=True, exist_ok=True)
        write_whole(options.gradescope, json.dumps(reports.gradescope(everything[0]), indent=1).encode())
    if options.json:
        report: dict[str, object] = {
            "results": [result.as_json() for result in results],
            "totals": totals(results),
        }
        notes = [note for marks in everything for note in reports.remarks(marks)]
        print(json.dumps(report | ({"notes": notes} if notes else {}), indent=1))
    else:
        _show(everything)
    for error in errors:
        print(f"pgmlib: {error}", file=sys.stderr)
    return 2 if errors else int(any(result.status in (PARTIAL, INCORRECT, UNREADABLE) for result in results))


def _show(everything: list[Marks]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console()
    lines = [line for marks in everything for line in reports.report(marks)]
    lines += [
        ("heading", line) for line in reports.total_lines(r for marks in everything for r in marks.results)
    ]
    for kind, line in lines:
        indent = "    " * (kind == "detail")
        pieces = (
            Text(line).wrap(console, console.width - len(indent)) if console.is_terminal else [Text(line)]
        )
        for piece in pieces:
            console.print(Text(indent) + piece, style=STYLES.get(kind), soft_wrap=True)


def _grade(options: argparse.Namespace) -> int:
    from pgmlib.workbook.grading.command import grade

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
    check = commands.add_parser("check", help="check one student's work (runs its baum_welch.py)")
    grade = commands.add_parser("grade", help="mark a class (runs their code)")
    book = commands.add_parser("book", help="build the PDFs and the site")
    for command, run in (start, _start), (check, _check), (grade, _grade), (book, _book):
        command.set_defaults(run=run)
    for command in start, book:
        command.add_argument("folder", type=Path, metavar="DIR")
    start.add_argument(
        "--no-solutions", action="store_true", help="leave out the solved notebooks, for a class"
    )
    download = "a folder for each student, or a download from Canvas, Moodle or Gradescope; zipped or not"
    grade.add_argument("folder", type=Path, metavar="PATH", help=download)
    check.add_argument(
        "paths",
        type=Path,
        nargs="*",
        metavar="PATH",
        help="a notebook, sheet, .tex, .py, .zip or folder (default: this folder)",
    )
    check.add_argument("--gradescope", type=Path, metavar="FILE", help="also write Gradescope's results.json")
    check.add_argument("--json", action="store_true", help="print the results as JSON")
    grade.add_argument("--csv", type=Path, required=True, metavar="FILE", help="where to write the table")
    for command in check, grade:
        limit = f"of processor time for a baum_welch.py (default: {TIME_LIMIT:g})"
        command.add_argument("--time-limit", type=_seconds, default=TIME_LIMIT, metavar="SECONDS", help=limit)

    options = parser.parse_args(arguments)
    for stream in sys.stdout, sys.stderr:
        # Windows would write a file or a pipe in a code page that lacks ✓.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        return options.run(options)
    except (CannotRead, OSError) as error:
        print(f"pgmlib: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("pgmlib: stopped", file=sys.stderr)
        return 130

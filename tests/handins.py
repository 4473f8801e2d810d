"""Students' work, for the tests of checking and grading."""

import io
import json
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from pgmlib.workbook.cli import main
from pgmlib.workbook.texts import SOLUTIONS

STORED = Path(__file__).parent / "stored"
SHEET = (STORED / "answers-format-1.txt").read_text("utf-8")
RIGHT = (SOLUTIONS / "baum_welch.py").read_text("utf-8")


def command(*words):
    """The exit status, the output and the errors of `pgmlib`."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        code = main(list(map(str, words)))
    return code, output.getvalue(), errors.getvalue()


def check_json(*paths):
    code, output, errors = command("check", *paths, "--json")
    report = json.loads(output)
    return code, {result["question"]: result for result in report["results"]}, report["totals"], errors


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def notebook(*sources):
    return json.dumps(
        {"cells": [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]}
    )

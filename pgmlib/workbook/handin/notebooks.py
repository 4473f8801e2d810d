"""Reading the `check` calls of a notebook, without running it."""

import ast
import json
import re
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

from pgmlib.workbook.answers.notation import typed
from pgmlib.workbook.course import TASKS
from pgmlib.workbook.handin.answer import Answer, on_form_line, set_aside
from pgmlib.workbook.handin.files import CannotRead
from pgmlib.workbook.handin.sheets import read_sheet

OUR_CELL = re.compile(r"cell-\d+")  # the ids of the cells that `pgmlib start` writes
MAX_CELL = 200_000  # characters
_CALL = re.compile(r"""(?m)^[^#\n]{0,200}?\bcheck\(\s*(?:number\s*=\s*)?["']?(\d+(?:\.\d+)+[a-z]?)""")
_LABEL = re.compile(r"(?im)^\W{0,4}(?:my )?(?:ans(?:wer)?|solution|proof)\**[:.]\**")
_COMMENT = re.compile(r"#(?!.*Form:)[# ]*(.*)")
_IN_TEXT = "stands in a text cell, and not in the call of check"
_CONTAINERS = {"set": set, "frozenset": frozenset, "list": list, "tuple": tuple}


def read_notebook(text: str) -> list[Answer]:
    try:
        cells = [
            (cell["cell_type"], "".join(cell["source"]) + _pictures(cell), str(cell.get("id")))
            for cell in json.loads(text)["cells"]
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise CannotRead("not a Jupyter notebook, or a damaged one") from None
    has_ours = any(OUR_CELL.fullmatch(name) for _, _, name in cells)
    found: list[Answer] = []
    names: dict[str, Any] = {}
    under = ""  # the question whose heading came last
    for i, (cell_type, source, name) in enumerate(cells, start=1):
        place, is_ours = f"cell {i}", OUR_CELL.fullmatch(name)
        if cell_type == "code":
            found += _code(source, place, names, under if is_ours and not _CALL.search(source) else "")
        elif _CALL.search(source) and source.lstrip().startswith(("# Form:", "check(")):
            found += _unread(source, place, "its cell is no longer a code cell")
        elif is_ours:
            heading = re.match(r"#+ (\S+)", source)
            under = heading[1] if heading else under if source.startswith("**Checkpoint ") else ""
            if under in TASKS:
                found += _below_the_question(under, place, source)
        elif has_ours and under in TASKS and source.strip() and not TASKS[under].kind.file:
            found.append(
                Answer(under, place, source, "" if TASKS[under].kind.is_prose else f"it {_IN_TEXT}.")
            )
        if cell_type != "code" and not is_ours:
            for answer in read_sheet(source[:MAX_CELL]):
                found += set_aside(answer.number, place, answer.text, _IN_TEXT)
    return found


def _pictures(cell: dict[str, Any]) -> str:
    """A pasted picture counts among a cell's words, so that a grader is told when it changes."""
    pasted = cell.get("attachments")
    return (
        f"\n\n(a picture, with the checksum {zlib.crc32(json.dumps(pasted).encode()):08x})" if pasted else ""
    )


def _below_the_question(number: str, place: str, source: str) -> list[Answer]:
    """What was typed into the cell that holds the question itself."""
    if labelled := _LABEL.search(source):
        return [Answer(number, place, source[labelled.end() :].strip(), f"it {_IN_TEXT}.")]
    last = source.strip().rpartition("\n")[2]
    is_short = not TASKS[number].kind.is_prose and len(last) < 80 and not re.match(r"\d\. ", last)
    return set_aside(number, place, last, _IN_TEXT) if is_short else []


def _code(source: str, place: str, names: dict[str, Any], blank: str = "") -> Iterator[Answer]:
    """`blank` is the question whose call this cell has lost, or else the first whose call is empty."""
    try:
        statements = _parsed(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        yield from _unread(
            source, place, f"its cell is not valid Python ({getattr(error, 'msg', 'too long')})"
        )
        return
    lines = source.split("\n")
    for statement in statements:
        calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call) and _is_check(node)]
        if not isinstance(statement, ast.Expr):  # a loop or a branch may set a name before it calls check
            _remember(statement, names, is_check=bool(calls))
        for call in calls:
            answer = _call(call, place, names)
            yield answer
            for comment in lines[max(call.lineno - 3, 0) : call.lineno - 1] if answer.number in TASKS else []:
                yield from on_form_line(answer.number, place, comment) if comment.startswith("#") else []
            if blank not in TASKS and answer.number in TASKS and answer.is_blank:
                blank = answer.number
        if isinstance(statement, ast.Expr) and not calls:
            _remember(statement, names, is_check=False)
    yield from _beside_the_call(source, statements, blank, place)


def _beside_the_call(source: str, statements: list[ast.stmt], blank: str, place: str) -> Iterator[Answer]:
    """An answer in a comment or a loose string of the cell whose call is blank, or in a call that is commented out."""
    comments = _COMMENT.findall(source)[:50]
    values = [each.value for each in statements[:50] if isinstance(each, ast.Expr | ast.Assign)]
    strings = [str(value.value) for value in values if isinstance(value, ast.Constant)]
    for text in comments + strings:
        yield from set_aside(blank, place, text, "stands beside the call of check, and not inside its quotes")
    for comment in comments:
        if comment.startswith("check("):
            for answer in _code(comment.partition("#")[0], place, {}):
                yield from set_aside(answer.number, place, answer.text, "stands in a comment")


def _parsed(source: str) -> ast.Module:
    """A cell as Python, without IPython's `%` and `!` lines."""
    if len(source) > MAX_CELL:
        raise ValueError
    with warnings.catch_warnings(action="ignore"):  # of "\s" in a string that is not raw
        try:
            return ast.parse(source)
        except SyntaxError:
            source = re.sub(r"(?m)^([ \t]*)%\w+ +(?=check\()", r"\1", source.lstrip(" "))  # as after %time
            return ast.parse(re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", source))


def _unread(source: str, place: str, cause: str) -> Iterator[Answer]:
    for number in dict.fromkeys(_CALL.findall(source)):
        yield Answer(
            number, place, source, f'{cause}. Text with quotes or several lines goes between r""" and """.'
        )


def _is_check(call: ast.Call) -> bool:
    """`check(...)` or `workbook.check(...)`, but not a practice problem's `exercise.check(...)`."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr == "check" and len(call.args) + len(call.keywords) == 2
    return isinstance(call.func, ast.Name) and call.func.id == "check" and bool(call.args or call.keywords)


def _call(call: ast.Call, place: str, names: dict[str, Any]) -> Answer:
    given = dict(zip(["number", "answer"], call.args)) | {str(word.arg): word.value for word in call.keywords}
    number = ""
    try:
        number = _value(given["number"], names)
        if not isinstance(number, str):
            return Answer("", place, str(number), 'a question\'s number goes in quotes, as in "1.10".')
        if len(given) < len(call.args):
            raise ValueError
        return Answer(
            number.strip(), place, typed(_value(given["answer"], names)) if "answer" in given else ""
        )
    except (ValueError, KeyError, TypeError, ArithmeticError, RecursionError):
        doubt = "it is computed by code, and a notebook is read without being run. Type the answer between quotes."
        return Answer(str(number).strip(), place, ast.unparse(call), doubt)


def _value(node: ast.expr, names: dict[str, Any]) -> Any:
    """What a literal stands for. Fractions, and names that were set to literals, count as literals too."""
    match node:
        case ast.Name(name):
            return names[name]
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            values = [_value(item, names) for item in items]
            if any(
                isinstance(item, ast.Name) and len(repr(value)) > 200 for item, value in zip(items, values)
            ):
                raise ValueError  # names inside names could make it grow without bound
            return _CONTAINERS[type(node).__name__.lower()](values)
        case ast.Call(ast.Name(name), [items], []):
            return _CONTAINERS[name](_value(items, names))
        case ast.BinOp(top, ast.Div(), bottom):
            return _value(top, names) / _value(bottom, names)
    return ast.literal_eval(node)


def _remember(statement: ast.stmt, names: dict[str, Any], is_check: bool) -> None:
    """Keep `name = literal`, and forget a name that any other statement may have changed."""
    match statement:
        case ast.Assign([ast.Name(name)], value):
            try:
                names[name] = _value(value, names)
                return
            except (ValueError, KeyError, TypeError, ArithmeticError, RecursionError):
                pass
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            is_safe = is_check or isinstance(names.get(node.id), str | float | int)
            if not (is_safe and isinstance(node.ctx, ast.Load)):
                names.pop(node.id, None)

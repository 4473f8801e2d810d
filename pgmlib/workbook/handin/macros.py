"""A LaTeX document's own macros: finding their definitions, and expanding them in a short answer."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pgmlib.workbook.handin.files import CannotRead

MAX_GROUP, MAX_MACROS, MAX_EXPANSIONS = 2_000, 1_000, 2_000
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|(?P<operator>DeclareMathOperator)|def)\*?\s*+\{?\s*+\\(?P<name>[A-Za-z]++)\s*+\}?"
    r"\s*+(?:\[(?P<count>\d)\]\s*+(?:\[(?P<default>[^][]*)\])?|(?P<parameters>(?:#\d)*))\s*+(?=\{)"
)
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_OPTIONAL = re.compile(r"\[([^][]*)\]")


class Macro(NamedTuple):
    arity: int
    default: str | None
    """The value of its first argument, if that is optional."""
    body: str
    source: str
    """Its definition, on one line."""


def definitions(text: str) -> dict[str, Macro]:
    macros = {}
    for i, match in enumerate(_DEFINITION.finditer(text)):
        if i > MAX_MACROS:
            raise CannotRead(f"it defines more than {MAX_MACROS:,} macros")
        body, end = _argument(text, match.end())
        body = " ".join(body.split())
        macros[match["name"]] = Macro(
            int(match["count"] or len(match["parameters"] or "") // 2),
            match["default"],
            f"\\operatorname{{{body}}}" if match["operator"] else body,
            " ".join(text[match.start() : end].split()),
        )
    return {name: macro for name, macro in macros.items() if macro.source.endswith("}")}


def _argument(text: str, at: int) -> tuple[str, int]:
    """The group or the token that comes next, and where it ends. An unclosed group is no argument."""
    depth, start = 0, at
    for token in _TOKEN.finditer(text, at, at + MAX_GROUP):
        if not depth and token[0] != "{":
            return token[0], token.end()
        start = start if depth else token.end()
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return text[start : token.start()], token.end()
    return "", at


def expanded(text: str, macros: Mapping[str, Macro]) -> str:
    """The text with each macro replaced by its body."""
    at = done = 0
    while match := _COMMAND.search(text, at):
        at = end = match.end()
        if macro := macros.get(match[1]):
            arguments = []
            if macro.default is not None:
                given = _OPTIONAL.match(text, end)
                arguments, end = ([given[1]], given.end()) if given else ([macro.default], end)
            while len(arguments) < macro.arity:
                argument, end = _argument(text, end)
                arguments.append(argument)
            body = macro.body
            for i, argument in enumerate(arguments, start=1):
                body = body.replace(f"#{i}", argument)
            gap = " " * bool(re.search(r"\\[A-Za-z]+$", text[max(match.start() - 30, 0) : match.start()]))
            at, done = match.start(), done + 1
            text = text[:at] + gap + body + text[end:].removeprefix("{}")
            if done > MAX_EXPANSIONS or len(text) > 10**5:
                raise CannotRead("its macros expand without end")
    return text

"""Tokens grouped by their brackets."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from pgmlib.workbook.steps.reading.latex import GAP, ROW
from pgmlib.workbook.steps.reading.tokens import BRACKETS, Token
from pgmlib.workbook.steps.reading.writing import plain
from pgmlib.workbook.steps.tree import TooLarge, Unknown

MAX_DEPTH = 24


class Group(NamedTuple):
    """What stands between two brackets. `text` is the opening one."""

    text: str
    items: list["Item"]
    tokens: list[Token]


Item: TypeAlias = Token | Group


def nested(run: list[Token]) -> list[Item]:
    stack: list[tuple[int, list[Item]]] = [(0, [])]
    for i, token in enumerate(run):
        if token.text in BRACKETS:
            stack.append((i, []))
            if len(stack) > MAX_DEPTH:
                raise TooLarge(f"brackets are nested more than {MAX_DEPTH} deep")
        elif token.text in BRACKETS.values():
            start, items = stack.pop()
            if not stack or BRACKETS[run[start].text] != token.text:
                raise Unknown(f"a closing {plain([token])} has no partner")
            if items or token.text != "}":
                stack[-1][1].append(Group(run[start].text, items, run[start : i + 1]))
        elif token.text != GAP and (
            token.text not in (ROW, "&") or run[stack[-1][0]].text == "⟦" and len(stack) > 1
        ):
            stack[-1][1].append(token)
    if len(stack) > 1:
        raise Unknown("a bracket is left open")
    return stack[0][1]


def text_of(items: Sequence[Item]) -> str:
    return plain(token for item in items for token in (item.tokens if isinstance(item, Group) else [item]))


def split(items: list[Item], *signs: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        parts.append([]) if item.text in signs else parts[-1].append(item)
    return parts


def inside(item: Item) -> list[Item]:
    return item.items if isinstance(item, Group) else [item]

"""What the grammars share: a short lead-in, then the answer, then a clear break and any reason.

A grammar's words are a closed list, so a word that it does not know can never be skipped. Only the reason is free
text, and each kind of answer looks through it for a second answer.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from pgmlib.workbook.answers.notation import Unreadable, plain, quoted

MAX_TEXT = 20_000  # characters, with the reason
MAX_ANSWER = 600  # characters of plain text, before the reason
MAX_BREAKS = 12  # tried in one answer, from the last

_LEAD = """(?:i|we)(?:'d|'ll)?(?=\\s[a-z]{3}) would will say think believe get got find found obtain
    have has my our the this that it(?:'s)? is are there final answer ans solution result so hence thus therefore
    clearly definitely probably obviously trivially just gives following"""
_COMMON = r"""
    start: (_LEAD _PAUSE?)* answer _END?
    _PAUSE: /[:,\n]\n?/
    _END: /[.,;:\n]+|(?<=[a-z]{2})!/
    _OPEN: /[(\[{]/
    _CLOSE: /[)\]}]/
    _AND: /[,;.&]?\n?(?: ?\band\b)|[,;.&]\n?|\n/
    %ignore " "
"""
_CAUSE = r"because|since|as(?! well)|due to"
_GOES_ON = (
    rf"\b(?:{_CAUSE}|so|hence|thus|therefore|which|where|with|via|using|from|by(?= [a-z-]{{3}})|i\.e"
    r"|to (?:break|make|give|get|marry|remove|triangulate))\b|<<"
)
_BREAK = re.compile(
    rf"\.(?!\d)|\n|(?<=[a-z]{{2}})!|{_GOES_ON}"
    rf"|(?<= )(?=\((?:[^()]|\([^()]*\))*\)(?! ?(?!{_GOES_ON})(?-i:[a-z\d])))\("  # a remark that ends its clause
    r"|(?P<weak>,(?!\d)|[;:]|(?<= )-+(?![->])|\bbut\b)",
    re.IGNORECASE,
)
_SECOND_THOUGHTS = re.compile(
    r"\b(?:wait|sorry|oops|edit|correction|scratch that|never mind|i meant?|not sure|unsure|not know|no idea)\b"
    r"|^\W*(?:or|not really|just kidding)\b",
    re.IGNORECASE,
)
_PROSE = re.compile(r"[a-z]{3}\W+\w|\w\W+[a-z]{3}|=", re.IGNORECASE)


class Grammar:
    """The Lark `rules` of an `answer`, and a function for each rule that builds its value from its parts.

    `lead` adds words that may come before the answer. If `is_closed`, nothing that follows an answer can be meant as
    more of it, as is so after "true"; otherwise a break must be plainer, for a comma may be part of a list.
    """

    def __init__(
        self, rules: str, lead: str = "", is_closed: bool = False, **build: Callable[..., Any]
    ) -> None:
        self.rules = rf"{rules}{_COMMON}    _LEAD: /\b(?:{'|'.join(f'{_LEAD} {lead}'.split())})(?![\w'])/"
        self.is_closed, self.build = is_closed, build

    def read(self, text: str) -> tuple[Any, str]:
        """The longest answer that opens this plain text and ends at a break, and the reason that follows it."""
        tree, reach = self._parse(text[:MAX_ANSWER])
        tries = [(len(text), "")] * (tree is not None and len(text) <= MAX_ANSWER)
        for found in reversed(list(_BREAK.finditer(text, 0, MAX_ANSWER + 200))):
            reason = text[found.start() :]
            cuts_a_list = found["weak"] and (reach > found.end() + 1 or found[0].lower() == "but")
            if found.start() <= reach and (self.is_closed or (_PROSE.search(reason) and not cuts_a_list)):
                tries.append((found.start(), reason))
        stop = (
            f"it is not understood from {quoted(text[reach:])} on" if text[reach:] else "it is not complete"
        )
        cause = Unreadable(f"{stop}; put the answer first, and any reason after a full stop")
        for end, reason in tries[:MAX_BREAKS]:
            if (head := self._parse(text[:end])[0] if reason else tree) is None:
                continue
            is_essay = self.is_closed and len(reason) > MAX_ANSWER  # there a "sorry" is about something else
            if not is_essay and (doubt := _SECOND_THOUGHTS.search(reason)):
                raise Unreadable(f"{quoted(doubt[0])} leaves the answer in doubt")
            try:
                return self._value(head, {}), reason
            except Unreadable as fault:
                if not self.is_closed:
                    raise
                cause = fault
        raise cause

    def offered(self, reason: str) -> Iterator[Any]:
        """The answers that whole clauses of a reason give."""
        for clause in islice(dict.fromkeys(clauses(reason)), 300):
            if tree := self._parse(clause[:MAX_ANSWER])[0]:
                with suppress(Unreadable):
                    yield self._value(tree, {})

    def _parse(self, text: str) -> tuple[Any, int]:
        """The tree, or None; and how far the text could be the start of an answer."""
        from lark import UnexpectedCharacters, UnexpectedEOF

        try:
            return _parser(self.rules).parse(text), len(text)
        except UnexpectedCharacters as error:
            return None, error.pos_in_stream or 0
        except UnexpectedEOF:
            return None, len(text)

    def _value(self, tree: Any, known: dict[int, Any]) -> Any:
        """Where the text can be parsed in several ways, all those that make sense must agree."""
        if tree is None or isinstance(tree, str):
            return tree and str(tree)
        if id(tree) in known:
            return known[id(tree)]
        if tree.data == "_ambig":
            values, cause = [], None
            for reading in tree.children:
                try:
                    values.append(self._value(reading, known))
                except Unreadable as fault:
                    cause = fault
            if cause and not values:
                raise cause
            if any(value != values[0] for value in values):
                raise Unreadable("it can be read in more than one way")
            known[id(tree)] = values[0]
        else:
            parts = [self._value(child, known) for child in tree.children]
            known[id(tree)] = self.build[tree.data](*parts) if tree.data in self.build else parts[0]
        return known[id(tree)]


@cache
def _parser(rules: str) -> Any:
    from lark import Lark

    return Lark(rules + "\n", ambiguity="explicit", g_regex_flags=re.IGNORECASE)


def tidied(text: str) -> str:
    """Plain text for a grammar, without the bullets or the numbers of a list."""
    if len(text) > MAX_TEXT:
        raise Unreadable(f"it is longer than {MAX_TEXT:,} characters")
    if "\ufffd" in text:
        raise Unreadable("it holds a character that was not saved as UTF-8")
    try:
        text = plain(text)
    except RecursionError:
        raise Unreadable("its LaTeX is nested too deeply") from None
    bullet, number = r"(?m)^[-*] ", r"(?:^|(?<=\s))\(?([1-9a-d])[.)] (?=\S)"
    if len(re.findall(bullet, text)) > 1:
        text = re.sub(bullet, "", text)
    if len(count := "".join(re.findall(number, text))) > 1 and count in (
        "123456789"[: len(count)],
        "abcd"[: len(count)],
    ):
        text = re.sub(r"[ ,;\n]*\0", "\n", re.sub(number, "\0", text)).strip()
    return text


def clauses(reason: str) -> list[str]:
    parts = re.split(rf"(?i)[.,](?!\d)|[;:!?\n]| - | \(|\bbut\b|{_GOES_ON}", f" {reason}")
    parts = [part.strip().removesuffix(")" * (part.count(")") > part.count("("))) for part in parts]
    return list(filter(None, parts))


def beyond_causes(reason: str) -> str:
    """A reason without its "because" clauses, which explain an answer and cannot add to it."""
    return re.sub(
        rf"(?i)\b(?:{_CAUSE})\b.*?(?=\.\s|, (?!\w[,}})])|[;\n]|\b(?:so|but|also|hence|thus|therefore)\b|$)",
        " ",
        reason,
    )


def second_answer(what: str) -> Unreadable:
    return Unreadable(f"{quoted(what)} may be a second answer, or more of the first")

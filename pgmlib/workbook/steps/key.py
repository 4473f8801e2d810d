"""The written solutions, held to the same test as a student's, but with no benefit of the doubt."""

import re
from dataclasses import dataclass, replace

from pgmlib.draw.tables import escaped
from pgmlib.workbook.steps import reply
from pgmlib.workbook.steps.models.model import Topic
from pgmlib.workbook.steps.reading.claims import claims
from pgmlib.workbook.steps.tree import Node
from pgmlib.workbook.steps.trial import HOLDS, UNCHECKED
from pgmlib.workbook.steps.verdicts import Reading, Step

_LEAD_IN = re.compile(r"\*\*([^*]+)\*\*|#+ (.*)")
_ASIDE = re.compile("[Ee]xample|mistake")


@dataclass(frozen=True, repr=False)
class Verification:
    """The steps of one question's text. `line` counts the lines of its file in `solutions/`."""

    question: str
    steps: tuple[Step, ...]
    models: str
    identities: str = ""
    """What was also shown on symbols, and at what size."""

    @property
    def unchecked(self) -> list[Step]:
        return [step for step in self.steps if step.verdict == UNCHECKED]

    def _report(self, is_markdown: bool) -> str:
        def shown(step: Step) -> str:
            return reply.typeset(step, is_whole=True) if is_markdown else step.text

        text = escaped if is_markdown else str
        parts = [
            text(
                f"✓ In {self.question} and its solution, as they are written, {reply.tally(self.steps)}. "
                f"This is a numerical test in random models ({self.models}), and not a proof. {self.identities}"
            ).strip()
        ]
        conditions = dict.fromkeys(step.why for step in self.steps if step.verdict == HOLDS and step.why)
        for condition in conditions:
            needing = {
                step.text: step for step in self.steps if step.verdict == HOLDS and step.why == condition
            }
            parts.append(f"Only {text(condition)}: {'; '.join(map(shown, needing.values()))}.")
        parts += [f"Not checked: {shown(step)}, as {text(step.why)}." for step in self.unchecked]
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return self._report(is_markdown=False)

    def _repr_markdown_(self) -> str:
        return self._report(is_markdown=True)


def verified(number: str, markdown: str, topic: Topic) -> Verification:
    """Raise AssertionError if a step of the text is false, in numbers or on symbols."""
    found, asides = claims(markdown, topic.matrices), _asides(markdown)
    reading = Reading(found, topic.models(), is_key=True, asides=asides)
    steps = tuple(reading.steps())
    if slip := reply.first_false(steps):
        raise AssertionError(f"{number}, line {slip.line}: {slip.text}\n{slip.why}")
    report = Verification(number, steps, "; ".join(dict.fromkeys(model.size for model in topic.models())))
    if not topic.symbolic:
        return report
    model = topic.symbolic()
    general = [
        k
        for k, step in enumerate(steps)
        if step.verdict == HOLDS and not step.why and step.line not in asides
    ]
    exact = [k for k in general if _is_algebraic(found[k].relation)]
    for k in exact:
        outcome = replace(reading.trials[k], models=[model], ways=1).outcome
        if outcome.verdict != HOLDS:
            raise AssertionError(
                f"{number}, line {steps[k].line}: {steps[k].text} is not an identity on symbols"
            )
    return replace(
        report, identities=f"On SymPy symbols, {len(exact)} of them are identities for {model.size}."
    )


def _is_algebraic(relation: Node) -> bool:
    return (
        relation.name == "="
        and not relation.is_literal
        and all(node.name != "log" for node in relation.walk())
    )


def _asides(markdown: str) -> set[int]:
    """The lines under a bold lead-in such as "An example." or "Common mistake."."""
    lines, is_aside = set(), False
    for number, line in enumerate(markdown.splitlines(), start=1):
        if lead := _LEAD_IN.match(line):
            is_aside = bool(_ASIDE.search(lead[1] or ""))
        lines |= {number} if is_aside else set()
    return lines

"""Finding what a question needs, while passing over what it only says that someone talks about.

"Does the agent reply within an hour?" needs a clock, and "Does the agent promise to reply within
an hour?" does not. So what is said is cut from the question before a cue is looked for.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from core.domain.verdicts import Fault

_QUOTED = re.compile(r"[\"“«][^\"“”«»]{0,300}[\"”»]|(?<!\w)['‘][^'‘’]{1,300}['’](?!\w)")
_SENTENCE_END = re.compile(r"[?!;]|\.(?:\s|$)")


class Cut(IntEnum):
    """How much of what is said a cue must stand outside of. Each cuts more than the one before."""

    # "says that it was paid twice"; but "says sorry twice" counts.
    CLAUSE = 0
    # "offers to call within a minute"; but "offers help within a minute" is timed.
    TOPIC = 1
    # "mentions the response time".
    OBJECT = 2


@dataclass(frozen=True)
class Cue:
    """Patterns are read in lower case, with numbers in digits and `~` for a few other words."""

    need: Fault
    cut: Cut
    patterns: Sequence[str]
    # A fact check does compare replies with the results of tools.
    met_by_fact_check: bool = False


@dataclass(frozen=True)
class Grammar:
    """Each of `said` ends where what is said begins, one for each `Cut`."""

    one: str
    other_numbers: str
    condition: str
    said: tuple[str, str, str]
    # Case matters here: it tells a person's name from another word.
    named_author: str
    cues: Sequence[Cue]
    # Wordings that put what is said before the verb, and the same the usual way round.
    inversions: Sequence[tuple[str, str]] = ()


def need_of(text: str, grammar: Grammar, is_fact_check: bool) -> Fault | None:
    text = " ".join(_QUOTED.sub("it", text).replace("’", "'").replace("ё", "е").split())
    for clause in _clauses(text, grammar):
        views = _without_what_is_said(clause, grammar)
        for cue in grammar.cues:
            if not (is_fact_check and cue.met_by_fact_check) and _shows(cue, views[cue.cut]):
                return cue.need
    return Fault.NEEDS_AUTHORS if re.search(grammar.named_author, text) else None


def _clauses(text: str, grammar: Grammar) -> list[str]:
    """A condition is no part of what is said, so it is read by itself."""
    plain = re.sub(rf"\b(?:{grammar.one})\b", "1", text.lower())
    plain = re.sub(rf"\b(?:{grammar.other_numbers})\b", "2", plain)
    return [
        clause.strip()
        for sentence in _SENTENCE_END.split(plain)
        for clause in re.split(grammar.condition, sentence.strip())
        if clause
    ]


def _without_what_is_said(clause: str, grammar: Grammar) -> list[str]:
    for inverted, usual in grammar.inversions:
        clause = re.sub(inverted, usual, clause)
    views = []
    for said in grammar.said:
        found = re.search(rf"\b(?:{said})(?!\w)", clause)
        clause = clause[: found.end()] if found else clause
        views.append(clause)
    return views


def _shows(cue: Cue, text: str) -> bool:
    either = "|".join(cue.patterns).replace(" ~ ", r",? (?:\S+ ){0,7}?")
    return bool(re.search(rf"(?<![\w-])(?:{either})(?![\w-])", text))

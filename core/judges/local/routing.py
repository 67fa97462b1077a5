"""Which reader answers a question. docs/benchmarks.md has the measurements behind each choice."""

from enum import Flag, auto

from core.domain.checklists import Wording
from core.domain.connections import BUILTIN
from core.domain.declining import why_declined
from core.judges.builtin.questions import ParsedQuestion, Topic


class Reader(Flag):
    LANGUAGE_MODEL = auto()
    ENTAILMENT = auto()
    BOTH = LANGUAGE_MODEL | ENTAILMENT


def reader_for(wording: Wording, question: ParsedQuestion | None = None) -> Reader:
    """With no `question`, as far as the wording tells without a model, which suits an estimate."""
    if why_declined(BUILTIN, wording.model_copy(update={"applies_when": ""})):
        return Reader.LANGUAGE_MODEL
    topic = question.topic if question else Topic.EVENT
    if wording.check_facts or topic is Topic.AGREEMENT:
        return Reader.ENTAILMENT
    return Reader.LANGUAGE_MODEL if topic in (Topic.EVENT, Topic.HELP) else Reader.BOTH

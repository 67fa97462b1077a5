"""The part of a criterion's guidance that the model can use: messages given with their answer.

    Yes: "Read the manual."
    No: "I can't help with that."

It cannot follow instructions, so the rest of the guidance is not read.
"""

import re
from collections.abc import Sequence

from core.judges.builtin.excerpts import Excerpt
from core.judges.builtin.model import Model
from core.judges.passages import stems

_EXAMPLE = re.compile(r'\b(yes|no|да|нет)\s*:\s*["“«]([^"”»]{1,300})["”»]', re.IGNORECASE)
_SHARED_WORDS = 0.6


def examples_in(guidance: str, answer_is_yes: bool) -> list[str]:
    return [
        text
        for answer, text in _EXAMPLE.findall(guidance)
        if (answer.lower() in ("yes", "да")) == answer_is_yes and stems(text)
    ]


async def excerpts_matching(
    model: Model, examples: Sequence[str], excerpts: Sequence[Excerpt], *, and_no_more: bool = False
) -> list[Excerpt]:
    """The excerpts that say what one of the examples says, in nearly its words."""
    close = [
        (excerpt, example)
        for excerpt in excerpts
        for example in examples
        if _share_within(example, excerpt.text) >= _SHARED_WORDS
        and (not and_no_more or _share_within(excerpt.text, example) >= _SHARED_WORDS)
    ]
    readings = await model.read((excerpt.text, example) for excerpt, example in close)
    return [
        excerpt
        for (excerpt, example), reading in zip(close, readings, strict=True)
        if reading.support > 0 or stems(example) == stems(excerpt.text)
    ]


def _share_within(part: str, whole: str) -> float:
    words = set(stems(part))
    return len(words.intersection(stems(whole))) / max(len(words), 1)

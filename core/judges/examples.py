"""Chats as examples for a model to learn from, cut to what it can read at once."""

import json
import re
from collections.abc import Iterable
from typing import TypeVar

from core.domain.checklists import Reference
from core.domain.dialogs import Dialog
from core.domain.verdicts import Quote
from core.judges.masking import Masker
from core.judges.protocol import Case
from core.judges.tokens import count_tokens
from core.judges.writer import Writer

Example = TypeVar("Example")

_MOST_TOKENS = 24_000
_LONGEST_DETAIL = 200


def room_for_examples(writer: Writer) -> int:
    """In tokens. The rest is for the instructions and the reply."""
    return min(writer.judge.context_tokens // 2, _MOST_TOKENS)


def fitting(examples: Iterable[Example], room: int) -> list[Example]:
    """As many from the start as fit, and never none."""
    kept: list[Example] = []
    for example in examples:
        room -= count_tokens(json.dumps(example, ensure_ascii=False))
        if room < 0 and kept:
            break
        kept.append(example)
    return kept


def chat_lines(
    dialog: Dialog, quote: Quote | None, most: int = 16, longest: int = 700
) -> list[str]:
    """Of a long chat, the messages that lead up to the quote, or else to the end."""
    end = max(quote.message + 2, most) if quote else len(dialog.messages)
    end = min(end, len(dialog.messages))
    return [
        f"{m.role}: {clipped(m.text, longest)}" for m in dialog.messages[max(end - most, 0) : end]
    ]


def whole_chat(dialog: Dialog) -> Case:
    """For masking: a name in an example may be known only from an author or another message."""
    reference = Reference(context=dialog.context, expected_answer=dialog.expected_answer)
    return Case(dialog.messages, reference)


def clipped(text: str, longest: int) -> str:
    """Never through a word or a detail: half a name or a card number would not be masked."""
    if len(text) <= longest:
        return text
    spans = [hidden[:2] for hidden in Masker().hidden_in(text[: longest + _LONGEST_DETAIL])]
    spans += [word.span() for word in re.finditer(r"\w{1,40}", text[: longest + 1])]
    return text[: next((start for start, end in spans if start < longest < end), longest)] + "…"

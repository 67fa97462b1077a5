"""Chats as examples for a model to learn from, cut to what it can read at once."""

import json
from collections.abc import Iterable
from typing import TypeVar

from core.domain.dialogs import Dialog
from core.domain.verdicts import Quote
from core.judges.contacts import find_contacts
from core.judges.tokens import count_tokens
from core.judges.writer import Writer

Example = TypeVar("Example")

_MOST_TOKENS = 24_000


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


def clipped(text: str, longest: int) -> str:
    """Never through a contact: half a card number would no longer be recognised and masked."""
    if len(text) <= longest:
        return text
    end = next((c.start for c in find_contacts(text) if c.start < longest < c.end), longest)
    return text[:end] + "…"

"""Fields that Chatcheck works out from the messages, beside those that the file brought."""

import json
from enum import StrEnum

from core.domain.dialogs import Dialog, Role


class ComputedField(StrEnum):
    ASSIGNEE = "@assignee"
    HANDLING = "@handling"
    FIRST_REPLY = "@first_reply"
    LONGEST_WAIT = "@longest_wait"


# Stored like a field, but a JSON list and never shown: see `agents_who_wrote`.
WRITERS = "@writers"


class Handling(StrEnum):
    BOT_ONLY = "bot_only"
    HANDED_OVER = "handed_over"
    AGENT_ONLY = "agent_only"
    UNANSWERED = "unanswered"


# A wait is filed under the first limit (in seconds) that it does not exceed, so that it groups.
WAIT_BANDS = {"1m": 60, "5m": 300, "15m": 900, "1h": 3600, "longer": float("inf")}


def handling(dialog: Dialog) -> Handling:
    roles = {message.role for message in dialog.messages}
    if Role.AGENT in roles:
        return Handling.HANDED_OVER if Role.BOT in roles else Handling.AGENT_ONLY
    return Handling.BOT_ONLY if Role.BOT in roles else Handling.UNANSWERED


def assignee(dialog: Dialog) -> str | None:
    """The person answerable for the dialog: the file's word, else the last agent to write."""
    authors = (m.author for m in reversed(dialog.messages) if m.role is Role.AGENT and m.author)
    return dialog.assignee or next(authors, None)


def agents_who_wrote(dialog: Dialog) -> list[str]:
    """Sorted. The empty name stands for agents' messages that have no author."""
    return sorted({m.author or "" for m in dialog.messages if m.role is Role.AGENT})


def waits(dialog: Dialog) -> list[float]:
    """Seconds from each of the customer's turns to the reply that followed it."""
    found = []
    asked_at = None
    for message in dialog.messages:
        if message.role is Role.CUSTOMER:
            asked_at = asked_at or message.time
        elif message.role is not Role.SYSTEM:
            if asked_at and message.time:
                found.append(max((message.time - asked_at).total_seconds(), 0))
            asked_at = None
    return found


def all_fields(dialog: Dialog) -> dict[str, str]:
    fields = {name: value for name, value in dialog.fields.items() if value}
    fields[ComputedField.HANDLING] = handling(dialog)
    if person := assignee(dialog):
        fields[ComputedField.ASSIGNEE] = person
    if any(writers := agents_who_wrote(dialog)):
        fields[WRITERS] = json.dumps(writers, ensure_ascii=False)
    # A row per question and answer gives both one time, which says nothing about the wait.
    if any(seconds := waits(dialog)):
        fields[ComputedField.FIRST_REPLY] = _band(seconds[0])
        fields[ComputedField.LONGEST_WAIT] = _band(max(seconds))
    return fields


def _band(seconds: float) -> str:
    return next(name for name, limit in WAIT_BANDS.items() if seconds <= limit)

"""The columns of a report that a reviewer fills in and uploads again.

Reports stay in people's mail for years. Every later release must read these headings, in both
languages, and every reference that begins with `cc1`.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.domain.base import fingerprint
from core.domain.checklists import Answer, Criterion
from core.domain.dialogs import StoredDialog
from core.translations import current_language
from core.translations.vocabulary import answer_name

# Not in the catalogue: a better translation must not make older reports unreadable.
ANSWER_HEADINGS = {"en": "Your answer", "ru": "Ваш ответ"}
NOTE_HEADINGS = {"en": "Your note", "ru": "Ваш комментарий"}
REFERENCE_HEADINGS = {"en": "Row code (do not edit)", "ru": "Код строки (не менять)"}

_MESSAGES_DIGITS = 12
_REFERENCE = re.compile(r"cc1-(\d{1,12})-([0-9a-f]{12})-([0-9a-f]{8})-([0-9a-f]{8})")


@dataclass(frozen=True)
class RowReference:
    """The dialog's number, then digests of its messages, the criterion's key and its question."""

    dialog_number: int
    messages: str
    key: str
    question: str


def review_headings() -> tuple[str, str, str]:
    """Answer, note and reference. Keep all three inside the sheet's filter range."""
    language = current_language()
    return ANSWER_HEADINGS[language], NOTE_HEADINGS[language], REFERENCE_HEADINGS[language]


def answer_choices() -> list[str]:
    """For the answer column's drop-down list. The column itself is written empty."""
    return [answer_name(answer) for answer in Answer]


def row_reference(dialog: StoredDialog, criterion: Criterion) -> str:
    messages = messages_digest(dialog.messages_fingerprint)
    return f"cc1-{dialog.number}-{messages}-{digest(criterion.key)}-{digest(criterion.question)}"


def read_reference(cell: str) -> RowReference | None:
    found = _REFERENCE.fullmatch(cell.lower())
    return RowReference(int(found[1]), found[2], found[3], found[4]) if found else None


def messages_digest(messages_fingerprint: str) -> str:
    return messages_fingerprint[:_MESSAGES_DIGITS]


@lru_cache(maxsize=1024)
def digest(text: str) -> str:
    return fingerprint(text)[:8]

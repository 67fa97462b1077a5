"""Acts of erasing, and how an erased dialog is known again without any of its text."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self

from core.domain.base import Frozen, fingerprint
from core.domain.dialogs import Dialog, Role
from core.domain.filters import searchable

# Shorter messages, such as "Thank you", are written by many customers.
_SHORTEST_OWN_WORDS = 20
_OPENING_MESSAGES = 4
_ID_REUSED_AFTER_SECONDS = 14 * 86_400
# Reading a date in another order or time zone moves it by whole quarters of an hour.
_QUARTER_HOUR = 900


class ErasureWay(StrEnum):
    ID = "id"
    PERSON = "person"
    PERIOD = "period"
    RETENTION = "retention"


class Erasure(Frozen):
    """`dialogs` counts those that are still kept out."""

    id: str
    way: ErasureWay
    author: str | None
    created_at: datetime
    dialogs: int


class LookupKeys(NamedTuple):
    """Two copies of a dialog share their id or, where one has none, their opening."""

    id_key: str | None
    opening_key: str

    @classmethod
    def of(cls, dialog: Dialog) -> Self:
        """`dialog` is in UTC."""
        start = _start_of(dialog)
        opening = dialog.messages[: _OPENING_MESSAGES if start is None else 1]
        return cls(
            id_key_of(dialog.id) if dialog.id else None,
            fingerprint(start, [_plain(message.text) for message in opening]),
        )


@dataclass(frozen=True)
class Fingerprints:
    """Roles and authors are left out, because another reading of the same file changes them."""

    keys: LookupKeys
    started_at: int | None
    messages: frozenset[str]
    # The customer's longer messages: under the same id, one of them is enough to know the dialog.
    own_words: frozenset[str]

    @classmethod
    def of(cls, dialog: Dialog, way: ErasureWay | None = None) -> Self:
        # Test questions are undated too, and their next answers must not be barred for their age.
        is_by_age = way in (ErasureWay.PERIOD, ErasureWay.RETENTION)
        own_words = (
            message.text
            for message in dialog.messages
            if message.role is Role.CUSTOMER and len(message.text) >= _SHORTEST_OWN_WORDS
        )
        return cls(
            LookupKeys.of(dialog),
            _start_of(dialog),
            frozenset(_digest(message.text) for message in dialog.messages),
            frozenset(() if is_by_age and not dialog.started_at else map(_digest, own_words)),
        )

    def recognise(self, other: "Fingerprints") -> bool:
        """Whether `other` is this dialog: the same, longer, shorter or partly redacted."""
        shared = self.messages & other.messages
        one_holds_the_other = shared in (self.messages, other.messages)
        if not (self.keys.id_key and other.keys.id_key):
            return self.keys.opening_key == other.keys.opening_key and one_holds_the_other
        if self.keys.id_key != other.keys.id_key:
            return False
        if self.started_at is None or other.started_at is None:
            # Unrelated files are numbered 1, 2, 3 too, and may share a greeting.
            one_holds_the_other &= len(shared) > 1 or self.messages == other.messages
        elif (apart := abs(self.started_at - other.started_at)) > _ID_REUSED_AFTER_SECONDS:
            return one_holds_the_other and apart % _QUARTER_HOUR == 0
        return one_holds_the_other or not self.own_words.isdisjoint(other.messages)


def id_key_of(dialog_id: str) -> str:
    return fingerprint(_plain(dialog_id))


def _start_of(dialog: Dialog) -> int | None:
    return int(dialog.started_at.timestamp()) if dialog.started_at else None


def _digest(text: str) -> str:
    return fingerprint(_plain(text))[:12]


def _plain(text: str) -> str:
    return " ".join(searchable(text).split())

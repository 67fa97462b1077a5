"""Dialogs as compact arrays, so that a hundred thousand are filtered in milliseconds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime, time, timedelta, tzinfo

import numpy as np
from numpy.typing import NDArray

from core.domain.dialogs import Role
from core.domain.fields import WAIT_BANDS, ComputedField

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]
SPEAKER_BITS = {Role.CUSTOMER: 1, Role.BOT: 2, Role.AGENT: 4, Role.SYSTEM: 8}


@dataclass(frozen=True)
class FieldColumn:
    """Dialog i has the value `values[codes[i]]`. Code 0 is the empty value."""

    codes: Numbers
    values: list[str]

    @classmethod
    def of(cls, name: str, found: Sequence[str]) -> "FieldColumn":
        is_wait = name in (ComputedField.FIRST_REPLY, ComputedField.LONGEST_WAIT)
        values = ["", *(WAIT_BANDS if is_wait else sorted(set(found) - {""}, key=str.casefold))]
        code_of = {value: code for code, value in enumerate(values)}
        return cls(np.array([code_of[value] for value in found], dtype=np.int64), values)

    def is_one_of(self, wanted: Iterable[str]) -> Mask:
        chosen = set(wanted)
        return np.array([value in chosen for value in self.values])[self.codes]

    def present_values(self) -> list[str]:
        return [self.values[code] for code in np.unique(self.codes) if code]


@dataclass(frozen=True)
class DialogIndex:
    """One entry per dialog in each array.

    `started_at` is in seconds since 1970. For a dialog that is not `dated`, it is when it arrived.
    """

    numbers: Numbers
    source_ids: Numbers
    started_at: Numbers
    speakers: Numbers
    has_context: Mask
    excluded: Mask
    dated: Mask

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Mask | Numbers | slice) -> "DialogIndex":
        return DialogIndex(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def undated_count(self) -> int:
        return len(self) - int(np.count_nonzero(self.dated))

    def within(self, since: date | None, until: date | None, zone: tzinfo) -> Mask:
        """Those that began, or else arrived, on these days or between them."""
        found = np.ones(len(self), dtype=bool)
        if since:
            found &= self.started_at >= start_of_day(since, zone)
        if until and until < date.max:
            found &= self.started_at < start_of_day(until + timedelta(days=1), zone)
        return found

    def speaks(self, role: Role) -> Mask:
        return np.asarray(self.speakers & SPEAKER_BITS[role], dtype=bool)


def in_field_order(names: Iterable[str]) -> list[str]:
    """The file's own fields come first."""
    return sorted(names, key=lambda name: (name in set(ComputedField), name.casefold()))


def positions_in(ordered: Numbers, wanted: Numbers) -> tuple[Numbers, Mask]:
    """Where the wanted numbers stand in an ascending array, and which of them are there at all."""
    positions = np.searchsorted(ordered, wanted)
    present = positions < len(ordered)
    present[present] = ordered[positions[present]] == wanted[present]
    return positions[present], present


def start_of_day(day: date, zone: tzinfo) -> int:
    return int(datetime.combine(day, time.min, zone).timestamp())

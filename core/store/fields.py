"""Dialogs' fields as compact columns, with the spellings of one name merged."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sqlmodel import col, delete, select

from core.domain.fields import WAIT_BANDS, WRITERS, ComputedField
from core.store import revisions
from core.store.arrays import Mask, Numbers, fetch_grouped, fetch_numbers, positions_in
from core.store.database import put, reading, writing
from core.store.tables.dialogs import DialogFieldRow, SpellingRow


@dataclass(frozen=True)
class FieldColumn:
    """Dialog i has the value `values[codes[i]]`. Code 0 is the empty value."""

    codes: Numbers
    values: list[str]

    def is_one_of(self, wanted: Iterable[str]) -> Mask:
        chosen = set(wanted)
        return np.array([value in chosen for value in self.values])[self.codes]

    def present_values(self) -> list[str]:
        return [self.values[code] for code in np.unique(self.codes) if code]


def field_column(name: str, numbers: Numbers) -> FieldColumn:
    having, known = _whole_column(name, _stamp())
    positions, present = positions_in(having, numbers)
    codes = np.zeros(len(numbers), dtype=np.int64)
    codes[present] = known.codes[positions]
    return FieldColumn(codes, known.values)


def field_names(numbers: Numbers) -> list[str]:
    """The fields that any of these dialogs has: the file's own first."""
    found = [name for name, having in _holders(_stamp()).items() if np.isin(numbers, having).any()]
    return sorted(found, key=lambda name: (name in set(ComputedField), name.casefold()))


def spellings() -> dict[str, str]:
    """Each merged spelling, and the name that it stands for."""
    with reading() as session:
        return {row.spelling: row.name for row in session.exec(select(SpellingRow))}


def merge_spellings(others: Iterable[str], name: str) -> None:
    merged = set(others) - {name}
    merged |= {spelling for spelling, target in spellings().items() if target in merged} - {name}
    with writing() as session:
        session.exec(delete(SpellingRow).where(col(SpellingRow.spelling) == name))
        put(session, SpellingRow, [{"spelling": other, "name": name} for other in sorted(merged)])
        revisions.touch(session, revisions.DIALOGS)


def split_spellings(name: str) -> None:
    with writing() as session:
        session.exec(delete(SpellingRow).where(col(SpellingRow.name) == name))
        revisions.touch(session, revisions.DIALOGS)


def _stamp() -> str:
    with reading() as session:
        return revisions.stamp(session, revisions.DIALOGS)


@lru_cache(maxsize=1)
def _holders(stamp: str) -> dict[str, Numbers]:
    name, dialog = col(DialogFieldRow.name), col(DialogFieldRow.dialog_id)
    with reading() as session:
        names = session.exec(select(name).where(name != WRITERS).distinct()).all()
        return {one: fetch_numbers(session, [dialog], name == one).ravel() for one in names}


@lru_cache(maxsize=16)
def _whole_column(name: str, stamp: str) -> tuple[Numbers, FieldColumn]:
    query = select(DialogFieldRow.value).where(DialogFieldRow.name == name)
    with reading() as session:
        numbers, places, distinct = fetch_grouped(session, query, DialogFieldRow.dialog_id)
    merged = spellings()
    found = [merged.get(value, value) for (value,) in distinct]
    is_wait = name in (ComputedField.FIRST_REPLY, ComputedField.LONGEST_WAIT)
    values = ["", *(WAIT_BANDS if is_wait else sorted(set(found), key=str.casefold))]
    code_of = {value: code for code, value in enumerate(values)}
    codes = np.array([code_of[value] for value in found], dtype=np.int64)
    return numbers, FieldColumn(codes[places], values)

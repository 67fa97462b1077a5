"""Dialogs' fields and writers as compact columns, with the spellings of one name merged."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sqlmodel import col, delete, select

from core.domain.arrays import FieldColumn, Numbers, positions_in
from core.domain.fields import WAIT_BANDS, WRITERS, ComputedField
from core.store import revisions
from core.store.arrays import fetch_grouped, fetch_numbers
from core.store.database import put, reading, writing
from core.store.tables.dialogs import DialogFieldRow, SpellingRow


@dataclass(frozen=True)
class Writers:
    """Dialog i was written by `teams[codes[i]]`. The empty name is an agent who is not named.

    Code 0 is the empty team of the dialogs in which no agent's message has an author.
    """

    codes: Numbers
    teams: list[list[str]]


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


def writers_of(numbers: Numbers) -> Writers:
    column, merged = field_column(WRITERS, numbers), spellings()
    teams = [{merged.get(name, name) for name in json.loads(v or "[]")} for v in column.values]
    return Writers(column.codes, [sorted(team) for team in teams])


def agent_names(numbers: Numbers) -> list[str]:
    """Everyone who wrote in these dialogs or is assigned one."""
    writers = writers_of(numbers)
    names = {name for code in np.unique(writers.codes) for name in writers.teams[code] if name}
    names.update(field_column(ComputedField.ASSIGNEE, numbers).present_values())
    return sorted(names, key=str.casefold)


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

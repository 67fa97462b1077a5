"""Dialogs' fields as compact columns, with the spellings of one name merged."""

import json
from collections.abc import Iterable

import numpy as np
from sqlmodel import col, delete, select

from core.domain.arrays import FieldColumn, Numbers, in_field_order, positions_in
from core.domain.fields import WRITERS, ComputedField, names_agents, teams_value
from core.store import revisions
from core.store.arrays import fetch_grouped, fetch_numbers, read_once
from core.store.database import look_up, put, reading, writing
from core.store.tables.dialogs import DialogFieldRow, SpellingRow
from core.store.tables.topics import DialogTopicRow
from core.store.teams import team_of_agents
from core.store.topics import TOPIC_VALUES

_SPELLINGS = select(SpellingRow.spelling, SpellingRow.name)


def field_column(name: str, numbers: Numbers) -> FieldColumn:
    having, known = _whole_column(name, revisions.stamp(revisions.DIALOGS))
    positions, present = positions_in(having, numbers)
    rows = np.full(len(numbers), -1)
    rows[present] = positions
    return known[rows]


def field_names(numbers: Numbers) -> list[str]:
    """The fields that any of these dialogs has."""
    holders = _holders(revisions.stamp(revisions.DIALOGS))
    # Most fields show in the first few.
    tried = numbers[:100], numbers
    return in_field_order(
        name
        for name, having in holders.items()
        if any(positions_in(having, some)[1].any() for some in tried)
    )


def spellings() -> dict[str, str]:
    """Each merged spelling, and the name that it stands for."""
    return dict(look_up(_SPELLINGS))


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


@read_once(kept=1)
def _holders(stamp: str) -> dict[str, Numbers]:
    name, dialog = col(DialogFieldRow.name), col(DialogFieldRow.dialog_id)
    with reading() as session:
        names = session.exec(select(name).where(name != WRITERS).distinct()).all()
        holders = {one: fetch_numbers(session, [dialog], name == one).ravel() for one in names}
        holders[ComputedField.TOPIC] = fetch_numbers(session, [DialogTopicRow.dialog_id]).ravel()
    if team_of_agents():
        numbers, teams = _whole_column(ComputedField.TEAM, stamp)
        holders[ComputedField.TEAM] = numbers[teams.codes[:-1] > 0]
    return {name: np.sort(numbers) for name, numbers in holders.items()}


@read_once(kept=16)
def _whole_column(name: str, stamp: str) -> tuple[Numbers, FieldColumn]:
    """The dialogs that have the field, and their values followed by the empty one."""
    if name == ComputedField.TEAM:
        return _teams_column(stamp)
    query, dialog = select(DialogFieldRow.value).filter_by(name=name), DialogFieldRow.dialog_id
    if name == ComputedField.TOPIC:
        query, dialog = TOPIC_VALUES, DialogTopicRow.dialog_id
    with reading() as session:
        numbers, places, distinct = fetch_grouped(session, query, dialog)
    merged = spellings() if names_agents(name) else {}
    column = FieldColumn.of(name, [*(merged.get(value, value) for (value,) in distinct), ""])
    return numbers, column[np.append(places, -1)]


def _teams_column(stamp: str) -> tuple[Numbers, FieldColumn]:
    numbers, assigned = _whole_column(ComputedField.ASSIGNEE, stamp)
    writers, size, team_of = field_column(WRITERS, numbers), len(assigned.values), team_of_agents()
    pairs, places = np.unique(writers.codes * size + assigned.codes[:-1], return_inverse=True)
    values = [
        teams_value(json.loads(writers.values[wrote] or "[]"), assigned.values[own], team_of)
        for wrote, own in (divmod(pair, size) for pair in pairs.tolist())
    ]
    return numbers, FieldColumn.of(ComputedField.TEAM, [*values, ""])[np.append(places, -1)]

"""Which names in chats, and so which chats, are one person's."""

import json
from collections.abc import Collection, Iterable
from functools import lru_cache

import numpy as np
from sqlmodel import col, select

from core.domain.arrays import Mask, Numbers
from core.domain.fields import WRITERS, ComputedField
from core.store.credentials import folded_name
from core.store.database import reading
from core.store.fields import field_column, spellings
from core.store.tables.accounts import AccountRow

# Shared chats make thousands of lists out of the same few hundred names.
_folded = lru_cache(maxsize=4096)(folded_name)


class OwnNames:
    """`name in` them holds in any letter case, and for every spelling merged with one of them."""

    def __init__(self, names: Iterable[str]) -> None:
        given, merged = {folded_name(name) for name in names}, spellings()
        usual = given | {folded_name(n) for one, n in merged.items() if folded_name(one) in given}
        others = {folded_name(one) for one, name in merged.items() if folded_name(name) in usual}
        self._folded = (usual | others) - {""}

    def __contains__(self, name: str | None) -> bool:
        return _folded(name or "") in self._folded

    def took_part(self, numbers: Numbers) -> Mask:
        """The dialogs in which they wrote, or to which they were assigned."""
        writers = field_column(WRITERS, numbers)
        assigned = field_column(ComputedField.ASSIGNEE, numbers)
        wrote = [
            code
            for code in writers.present_codes()
            if any(name in self for name in json.loads(writers.values[code] or "[]"))
        ]
        theirs = [code for code in assigned.present_codes() if assigned.values[code] in self]
        return np.isin(writers.codes, wrote) | np.isin(assigned.codes, theirs)


def linked_names(accounts: Collection[str]) -> dict[str, OwnNames]:
    """Of the accounts so named, those that have been linked to names in chats."""
    query = select(AccountRow.name, AccountRow.names).where(AccountRow.names != "[]")
    with reading() as session:
        rows = session.exec(query.where(col(AccountRow.name).in_(accounts))).all()
    return {account: OwnNames(json.loads(names)) for account, names in rows}

"""Workbooks that list the messages on one sheet and describe the dialogs on another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.importing import words
from core.importing.columns import Columns
from core.importing.mapping import Mapping, Meaning
from core.importing.tables import Table

# On the sheet of dialogs such a column is about the dialog, but it would be taken for a message's.
_MISTAKABLE = ("text", "role", "author", "author_id", "loose_author", "time", "question", "answer")


def with_dialog_details(
    table: Table, others: Iterable[tuple[str, Table]]
) -> tuple[Table, str | None]:
    """Adds the columns of a sheet that has exactly one row for each dialog, and names it."""
    for sheet, other in others:
        if other.signature() == table.signature():
            continue
        ids, (key, listed) = _ids(table)[1], _ids(other)
        row_of = {dialog: row for row, dialog in enumerate(listed) if dialog}
        wanted = set(ids) - {""}
        is_listing = len(row_of) == sum(map(bool, listed))
        if (
            not is_listing
            or len(wanted) == len(ids)
            or len(wanted & row_of.keys()) * 2 <= len(wanted)
        ):
            continue
        taken = set(map(words.squash, [key, *table.columns]))
        added = {
            name: [cells[row_of[dialog]] if dialog in row_of else "" for dialog in ids]
            for name, cells in other.columns.items()
            if words.squash(name) not in taken
            and all(words.heading_rank(name, kind) is None for kind in _MISTAKABLE)
        }
        return replace(table, columns=table.columns | added), sheet
    return table, None


def _ids(table: Table) -> tuple[str, Sequence[str]]:
    columns = Columns(table, Mapping())
    if columns.pick_dialog_id() or columns.pick(Meaning.DIALOG_ID, "bare_id"):
        name = columns.of(Meaning.DIALOG_ID)[0]
        return name, table.columns[name]
    return "", ()

"""A row for each message, tied into dialogs only by the message that each one answers."""

from core.importing import words
from core.importing.formats.tables import TextTable
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import DialogDraft, Rows, grouped
from core.importing.layouts.grouping import roots_and_depths
from core.importing.layouts.message_rows import (
    OF_A_MESSAGE,
    has_speakers,
    pick_message_details,
    pick_text,
    read_groups,
)
from core.importing.layouts.speakers import speakers_of_rows
from core.importing.mapping import Mapping, Meaning
from core.translations import N_

TITLE = N_("Chains of replies")
MEANINGS = (Meaning.REPLY_TO, *OF_A_MESSAGE)


def guess(table: TextTable, mapping: Mapping) -> tuple[Columns, bool]:
    columns = Columns(table, mapping)
    has_ids = bool(columns.of(Meaning.DIALOG_ID) or columns.candidates("dialog_id"))
    if (has_ids and not mapping.layout) or not columns.pick(Meaning.REPLY_TO):
        return columns, False
    parents = set(columns.cells(Meaning.REPLY_TO) or ())
    # "ParentId" on every row, naming no message of the file, is a ticket's id.
    names_messages = any(not parents.isdisjoint(table.columns[name]) for name in columns.free())
    says_reply = {"reply", "response"} & set(words.tokens(columns.of(Meaning.REPLY_TO)[0]))
    if not mapping.layout and "" not in parents and not names_messages and not says_reply:
        return columns, False
    pick_text(columns)
    pick_message_details(columns, range(len(table)))
    columns.pick_dialog_details()
    return columns, bool(columns.of(Meaning.TEXT)) and has_speakers(columns)


def read(rows: Rows) -> list[DialogDraft]:
    # In Slack a message's time is its id.
    ids = rows.ids(Meaning.MESSAGE_ID) or rows.columns.cells(Meaning.TIME) or [""] * len(rows.table)
    ids = [message or f"row {row}" for row, message in enumerate(ids)]
    parents = rows.ids(Meaning.REPLY_TO) or ids
    places = roots_and_depths(ids, parents)
    groups = grouped(places[message][0] for message in ids).values()
    ordered = [sorted(group, key=lambda row: places[ids[row]][1]) for group in groups]
    drafts = read_groups(rows, [(None, group) for group in ordered], speakers_of_rows(rows.columns))
    for draft in drafts:
        draft.message_ids = [ids[row] for row in draft.rows]
        draft.root = places[draft.message_ids[0]][0]
    return drafts

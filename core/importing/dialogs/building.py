"""A draft as a dialog: its messages, and what its rows say of the whole chat."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime, time, tzinfo
from functools import cache

from core.domain.dialogs import Dialog, Message, Role, to_utc
from core.importing import words
from core.importing.formats.json_messages import parse_cell, text_of
from core.importing.formats.markup import without_markup
from core.importing.layouts.columns import FIELD_PREFIX, Columns
from core.importing.layouts.drafts import DialogDraft
from core.importing.mapping import Meaning

_KEPT_AS_FIELDS = (Meaning.FIELD, Meaning.CUSTOMER, Meaning.BOT_NAME)


class DialogBuilder:
    def __init__(self, columns: Columns) -> None:
        self._fields = [
            (name.removeprefix(FIELD_PREFIX), columns.table.columns[name])
            for name in columns.table.columns
            if columns.meanings[name] in _KEPT_AS_FIELDS or name.startswith(FIELD_PREFIX)
        ]
        self._cells = cache(columns.cells)

    def build(self, draft: DialogDraft, zone: tzinfo | None = None) -> Dialog:
        """With a zone, times come in UTC, which spares the store from copying every message."""
        times = [line.time for line in draft.lines if line.time]
        # A column of dates alone dates the dialog; it does not time its messages.
        is_timed = any(moment.time() != time() for moment in times)
        messages = [
            Message(
                role=line.role or Role.SYSTEM,
                text=line.text,
                author=line.speaker.author,
                time=_as_stored(line.time, zone) if is_timed else None,
            )
            for line in draft.lines
        ]
        start = draft.start
        if times and (not start or (start.time() == time() and times[0].date() == start.date())):
            start = times[0]
        fields = ((name, _first(cells, draft.rows)) for name, cells in self._fields)
        return Dialog(
            id=draft.id,
            started_at=_as_stored(start, zone),
            messages=(*self._before(draft, is_timed), *messages),
            fields={name: _as_field(value) for name, value in fields if value},
            context=self._all(Meaning.CONTEXT, draft),
            expected_answer=self._all(Meaning.EXPECTED_ANSWER, draft),
            assignee=self._one(Meaning.ASSIGNEE, draft) or None,
            link=self._one(Meaning.LINK, draft) or None,
        )

    def _before(self, draft: DialogDraft, is_timed: bool) -> Iterator[Message]:
        if prompt := self._one(Meaning.PROMPT, draft):
            yield Message(role=Role.SYSTEM, text=text_of(parse_cell(prompt) or prompt))
        if opening := self._one(Meaning.OPENING, draft):
            opening = without_markup([opening])[0]
            # Some helpdesks repeat a ticket's description as its first comment, and some do not.
            beginning = words.squash(opening[:200])[:60]
            first = draft.lines[0]
            is_opened = first.role is Role.CUSTOMER and is_timed and first.time == draft.start
            is_repeated = words.squash(first.text[:200]).startswith(beginning)
            if not is_repeated and not (is_opened and draft.start):
                yield Message(role=Role.CUSTOMER, text=opening, time=draft.start)

    def _one(self, meaning: Meaning, draft: DialogDraft) -> str:
        cells = self._cells(meaning)
        return _first(cells, draft.rows) if cells else ""

    def _all(self, meaning: Meaning, draft: DialogDraft) -> str:
        if not (cells := self._cells(meaning)):
            return ""
        texts = dict.fromkeys(cells[row] for row in draft.rows if cells[row])
        return "\n\n".join(_as_passages(text) for text in texts)


def _as_stored(moment: datetime | None, zone: tzinfo | None) -> datetime | None:
    return to_utc(moment, zone) if moment and zone else moment


def _first(cells: Sequence[str], rows: Sequence[int]) -> str:
    for row in rows:
        if cells[row] and cells[row] not in ("NULL", "\\N"):
            return cells[row]
    return ""


def _as_field(cell: str) -> str:
    value = parse_cell(cell)
    is_tags = isinstance(value, list) and all(isinstance(tag, str) for tag in value)
    return ", ".join(value) if is_tags else cell


def _as_passages(cell: str) -> str:
    value = parse_cell(cell)
    if not isinstance(value, list):
        return cell
    return "\n\n".join(text_of(item) or json.dumps(item, ensure_ascii=False) for item in value)

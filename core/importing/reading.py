"""One table read as dialogs, with everything that was assumed on the way."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import time

from core.domain.base import RefusedError
from core.domain.dialogs import Dialog, Message, Role
from core.importing import limits, words
from core.importing.columns import Columns
from core.importing.drafts import Draft
from core.importing.formats.markup import without_markup
from core.importing.layouts import LAYOUTS
from core.importing.mapping import LayoutName, Mapping, Meaning
from core.importing.message_lists import parse_cell, text_of
from core.importing.remarks import no_speakers, no_text, remarks_on
from core.importing.rows import Rows
from core.importing.speakers import Speaker, assign_roles, spelling
from core.importing.tables import Table
from core.translations import _

_KEPT_AS_FIELDS = (Meaning.FIELD, Meaning.CUSTOMER, Meaning.BOT_NAME)
_UNNAMED_SHARE_SKIPPED = 0.1


@dataclass
class Reading:
    layout: LayoutName
    columns: Columns
    fits: bool
    drafts: list[Draft] = field(default_factory=list)
    speakers: list[Speaker] = field(default_factory=list)
    doubtful_names: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)
    # A date such as 03/04/2026 in a file where no other date settles the order.
    ambiguous_date: str | None = None
    # Why it cannot be read this way. The columns are kept, so that they can be corrected.
    refusal: str | None = None

    @property
    def unknown_speakers(self) -> list[Speaker]:
        return [speaker for speaker in self.speakers if speaker.role is None]

    def dialogs(self) -> Iterator[Dialog]:
        """Built one at a time. A speaker who is still unknown shows as `system`."""
        return map(DialogBuilder(self.columns).build, self.drafts)


def guess_layout(table: Table, mapping: Mapping) -> tuple[LayoutName, Columns, bool]:
    for name in [mapping.layout] if mapping.layout else LAYOUTS:
        columns, fits = LAYOUTS[name].guess(table, mapping)
        if fits:
            break
    columns.ignore_rest()
    return name, columns, fits


def read_table(guessed: tuple[LayoutName, Columns, bool], mapping: Mapping) -> Reading:
    layout, columns, fits = guessed
    reading = Reading(layout, columns, fits)
    try:
        if not fits:
            raise no_speakers(columns) if columns.of(Meaning.TEXT) else no_text(columns)
        _fill(reading, Rows(columns, mapping))
    except RefusedError as error:
        reading.refusal = str(error)
    return reading


def _fill(reading: Reading, rows: Rows) -> None:
    drafts = LAYOUTS[reading.layout].read(rows)
    _leave_out(drafts, rows)
    reading.drafts = [draft for draft in drafts if draft.lines]
    if not reading.drafts:
        raise no_text(rows.columns)
    for draft in reading.drafts:
        for line in draft.lines:
            if len(line.text) > limits.MESSAGE_CHARACTERS:
                raise limits.message_too_long(rows.table.row_numbers[line.row])
    reading.speakers = assign_roles(reading.drafts, rows.columns, rows.mapping)
    reading.doubtful_names = rows.doubtful_names
    reading.skipped = sorted(set(rows.skipped))
    reading.ambiguous_date = rows.times.ambiguous
    reading.warnings = rows.warnings + list(remarks_on(reading.drafts, reading.speakers, rows))


def _leave_out(drafts: Sequence[Draft], rows: Rows) -> None:
    """Speakers that the user left out, and the odd row that names no speaker at all."""
    told = {spelling(label): choice for label, choice in rows.mapping.speakers.items()}
    voices = {line.voice for draft in drafts for line in draft.lines}
    unwanted = {voice for voice in voices if told.get(spelling(voice.label)) in ("skip", "text")}
    unnamed = {voice for voice in voices if not voice.label and not voice.role and "" not in told}
    if not unwanted and not unnamed:
        return
    lines = [line for draft in drafts for line in draft.lines]
    nobodys = [line for line in lines if line.voice in unnamed]
    faulty = sum(not rows.is_total(line.row) for line in nobodys)
    if faulty <= max(1, len(lines) * _UNNAMED_SHARE_SKIPPED):
        unwanted |= unnamed
        for line in nobodys:
            rows.skip(line.row, _("No speaker"))
    for draft in drafts:
        draft.lines = [line for line in draft.lines if line.voice not in unwanted]


class DialogBuilder:
    def __init__(self, columns: Columns) -> None:
        self._fields = [
            (name.removeprefix("fields."), columns.table.columns[name])
            for name in columns.table.columns
            if columns.meanings[name] in _KEPT_AS_FIELDS or name.startswith("fields.")
        ]
        self._cells = {meaning: columns.cells(meaning) for meaning in _OF_THE_DIALOG}

    def build(self, draft: Draft) -> Dialog:
        times = [line.time for line in draft.lines if line.time]
        # A column of dates alone dates the dialog; it does not time its messages.
        is_timed = any(moment.time() != time() for moment in times)
        messages = [
            Message(
                role=line.role or Role.SYSTEM,
                text=line.text,
                author=line.voice.author,
                time=line.time if is_timed else None,
            )
            for line in draft.lines
        ]
        start = draft.start
        if times and (not start or (start.time() == time() and times[0].date() == start.date())):
            start = times[0]
        fields = ((name, _first(cells, draft.rows)) for name, cells in self._fields)
        return Dialog(
            id=draft.id,
            started_at=start,
            messages=(*self._before(messages, draft), *messages),
            fields={name: _as_field(value) for name, value in fields if value},
            context=self._all(Meaning.CONTEXT, draft),
            expected_answer=self._all(Meaning.EXPECTED_ANSWER, draft),
            assignee=self._one(Meaning.ASSIGNEE, draft) or None,
            link=self._one(Meaning.LINK, draft) or None,
        )

    def _before(self, messages: Sequence[Message], draft: Draft) -> Iterator[Message]:
        if prompt := self._one(Meaning.PROMPT, draft):
            yield Message(role=Role.SYSTEM, text=text_of(parse_cell(prompt) or prompt))
        if opening := self._one(Meaning.OPENING, draft):
            opening = without_markup([opening])[0]
            # Some helpdesks repeat a ticket's description as its first comment, and some do not.
            beginning = words.squash(opening[:200])[:60]
            is_opened = messages[0].role is Role.CUSTOMER and messages[0].time == draft.start
            is_repeated = words.squash(messages[0].text[:200]).startswith(beginning)
            if not is_repeated and not (is_opened and draft.start):
                yield Message(role=Role.CUSTOMER, text=opening, time=draft.start)

    def _one(self, meaning: Meaning, draft: Draft) -> str:
        cells = self._cells[meaning]
        return _first(cells, draft.rows) if cells else ""

    def _all(self, meaning: Meaning, draft: Draft) -> str:
        if not (cells := self._cells[meaning]):
            return ""
        texts = dict.fromkeys(cells[row] for row in draft.rows if cells[row])
        return "\n\n".join(_as_passages(text) for text in texts)


_OF_THE_DIALOG = (
    Meaning.CONTEXT,
    Meaning.EXPECTED_ANSWER,
    Meaning.ASSIGNEE,
    Meaning.LINK,
    Meaning.PROMPT,
    Meaning.OPENING,
)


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

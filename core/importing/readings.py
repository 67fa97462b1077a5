"""What came of reading a file: its drafts, and what the user must be asked or told."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from core.domain.base import RefusedError
from core.domain.dialogs import Dialog, Role
from core.importing import limits
from core.importing.dialogs.building import (
    DialogBuilder,
)
from core.importing.formats.tables import Table
from core.importing.layouts import LAYOUTS
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import Draft, Rows
from core.importing.mapping import LayoutName, Mapping, Meaning
from core.importing.people import Speaker, _leave_out, assign_roles
from core.translations import N_, _, formats

_EXCEL_CELL_LIMIT = 32_767
_COMMON_CUTS = (255, 256, 500, 512, 1000, 1024, 2000, 4000)
_ASSUMED = {
    Meaning.DIALOG_ID: N_("The column “{column}” was taken for the dialog id."),
    Meaning.TEXT: N_("The column “{column}” was taken for the message text."),
    Meaning.ROLE: N_("The column “{column}” was taken to say who speaks."),
    Meaning.FROM_STAFF: N_("Rows with a value in the column “{column}” were taken for replies."),
}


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


def quoted(names: Sequence[str], most: int = 5) -> str:
    shown = ", ".join(formats.quoted(name[:40]) for name in names[:most])
    return shown + (" …" if len(names) > most else "")


def no_text(columns: Columns) -> RefusedError:
    if not len(columns.table):
        return RefusedError(
            _("The file is empty apart from its headings; export a period that has chats.")
        )
    return RefusedError(
        _(
            "No message text was found among the columns {columns}; export the transcripts and "
            "not the list of chats, or say which column holds the text."
        ).format(columns=quoted(list(columns.table.columns), 8))
    )


def no_speakers(columns: Columns) -> RefusedError:
    return RefusedError(
        _(
            "No column says who wrote the text in “{column}”, so it may not be message text at "
            "all; export the transcripts with their speakers, or say which column names them."
        ).format(column=columns.of(Meaning.TEXT)[0])
    )


def unknown_speakers(speakers: Sequence[Speaker]) -> RefusedError:
    return RefusedError(
        _(
            "The speakers {names} could be the customer, the bot or an agent; choose their roles "
            "on the Dialogs screen, or under “speakers” in a mapping file (--mapping)."
        ).format(names=quoted([speaker.label or _("(empty)") for speaker in speakers]))
    )


def unknown_day_order(example: str) -> RefusedError:
    return RefusedError(
        _(
            "The date {date} is ambiguous, as the day or the month could come first; choose on the "
            "Dialogs screen, or set “day_first” to true or false in a mapping file (--mapping)."
        ).format(date=example)
    )


def remarks_on(drafts: Sequence[Draft], speakers: Sequence[Speaker], rows: Rows) -> Iterator[str]:
    columns = rows.columns
    for name in columns.assumed:
        sentence = _ASSUMED.get(columns.meanings[name], N_("Times were taken from “{column}”."))
        yield _(sentence).format(column=name)
    if assumed := [speaker.label for speaker in speakers if speaker.is_assumed and speaker.role]:
        yield _(
            "The file does not say who these speakers are, and they were taken for agents: {names}."
        ).format(names=quoted(assumed))
    yield from _damage(drafts, rows)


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


def _damage(drafts: Sequence[Draft], rows: Rows) -> Iterator[str]:
    lines = [line for draft in drafts for line in draft.lines]
    long = [line for line in lines if len(line.text) >= min(_COMMON_CUTS) - 1]
    replies = [line for line in long if line.role in (Role.BOT, Role.AGENT)]
    longest = max((len(line.text) for line in replies), default=0)
    for limit in _COMMON_CUTS:
        # The cut may fall on a space, or be followed by three dots.
        cut = [line for line in replies if limit - 1 <= len(line.text) <= limit + 3]
        unfinished = {
            line.text for line in cut if line.text[-1] not in ".!?" or line.text[-2] == "."
        }
        is_known = rows.columns.product.cuts_replies_at == limit
        is_likely = longest <= limit + 3 and len(unfinished) >= (1 if limit == 512 else 2)
        if cut and (is_known or is_likely):
            yield _(
                "Replies seem cut short by the exporter at {limit} characters ({count}, the first "
                "in row {row}), so a judge will not see how they end."
            ).format(limit=limit, count=len(cut), row=rows.table.row_numbers[cut[0].row])
    for name in rows.columns.of(Meaning.TEXT, Meaning.TRANSCRIPT, Meaning.QUESTION, Meaning.ANSWER):
        lengths = list(map(len, rows.table.columns[name]))
        if _EXCEL_CELL_LIMIT in lengths:
            yield _(
                "The text in row {row} is cut short at the {limit} characters that an Excel cell "
                "holds; export to CSV or JSON to get all of it."
            ).format(
                row=rows.table.row_numbers[lengths.index(_EXCEL_CELL_LIMIT)],
                limit=formats.number(_EXCEL_CELL_LIMIT),
            )
    for line in lines:
        if line.text in ("#NAME?", "#ИМЯ?") or ("????" in line.text and _is_lost(line.text)):
            yield _(
                "The text in row {row} reads “{text}”: it was spoilt when the file was saved "
                "again, so upload the original export if you have it."
            ).format(row=rows.table.row_numbers[line.row], text=line.text[:30])
            break
    if repeated := [i for i, count in Counter(d.id for d in drafts).items() if i and count > 1]:
        yield _("Several dialogs share the id {ids}; they are kept apart.").format(
            ids=quoted(repeated)
        )


def _is_lost(text: str) -> bool:
    """Saving in an encoding that lacks Russian turns every letter into a question mark."""
    return text.count("? ?") > 1 and not any(map(str.isalpha, text))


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

"""Which sheets of a file hold its dialogs, and in which layout."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from core.domain.base import RefusedError
from core.importing import readings as remarks
from core.importing import words
from core.importing.formats.files import Export
from core.importing.formats.spreadsheets import (
    Sheet,
)
from core.importing.formats.tables import Table
from core.importing.layouts.columns import Columns
from core.importing.mapping import LayoutName, Mapping, Meaning
from core.importing.readings import Reading, guess_layout, read_table
from core.translations import _

# Finds the saved mapping for a table's signature.
Recall = Callable[[str], Mapping | None]
_MAIN = (Meaning.DIALOG_ID, Meaning.ROLE, Meaning.AUTHOR, Meaning.TIME, Meaning.STARTED_AT)
# On the sheet of dialogs such a column is about the dialog, but it would be taken for a message's.
_MISTAKABLE = ("text", "role", "author", "author_id", "loose_author", "time", "question", "answer")


@dataclass
class ExportReading:
    name: str
    # Files with the same columns share it, and so share their corrections.
    signature: str
    mapping: Mapping
    is_remembered: bool
    # By sheet. Several sheets are read when they have the same columns.
    readings: dict[str, Reading]
    warnings: list[str]
    # By sheet, why it was not read.
    unread_sheets: dict[str, str]

    @property
    def main(self) -> Reading:
        """The reading to show: the one that needs the user, or else the first."""
        readings = self.readings.values()
        return next((r for r in readings if self._question(r)), next(iter(readings)))

    @property
    def obstacle(self) -> RefusedError | None:
        """The cause of a refusal, or what must be asked before the file can be imported."""
        return self._question(self.main)

    def _question(self, reading: Reading) -> RefusedError | None:
        if reading.refusal:
            return RefusedError(reading.refusal)
        if reading.unknown_speakers:
            return remarks.unknown_speakers(reading.unknown_speakers)
        if reading.ambiguous_date and self.mapping.day_first is None:
            return remarks.unknown_day_order(reading.ambiguous_date)
        return None


@dataclass
class _Candidate:
    sheet: str
    signature: str
    mapping: Mapping
    is_remembered: bool
    guessed: tuple[LayoutName, Columns, bool]
    hidden: bool
    # The sheet whose columns were added to this one's.
    details_sheet: str | None

    def merit(self) -> tuple[bool, bool, bool, int, int]:
        _layout, columns, fits = self.guessed
        is_chosen = self.mapping.sheet == self.sheet
        known = sum(bool(columns.of(meaning)) for meaning in _MAIN) - 2 * len(columns.assumed)
        return is_chosen, fits, not self.hidden, min(known, 2), len(columns.table)


def read_export(export: Export, corrections: Mapping, recall: Recall) -> ExportReading:
    candidates = list(_candidates(export, corrections, recall))
    best = max(candidates, key=_Candidate.merit)
    _refuse_missing_columns(corrections, best.guessed[1])
    alike = [
        other
        for other in candidates
        if other is best
        or (
            (other.signature == best.signature and not other.hidden and other.guessed[2])
            and best.mapping.sheet != best.sheet
        )
    ]
    readings = {one.sheet: read_table(one.guessed, one.mapping) for one in alike}
    warnings = [warning for reading in readings.values() for warning in reading.warnings]
    passed_over = [c.sheet for c in candidates if c.guessed[2] and c.sheet not in readings]
    if passed_over and not best.mapping.sheet:
        warnings.append(
            _("These sheets seem to hold dialogs too, but were not read: {names}.").format(
                names=remarks.quoted(passed_over)
            )
        )
    used = {*readings, *(one.details_sheet for one in alike)}
    unread = {
        other.sheet: _why_unread(other, best)
        for other in candidates
        # A single column with no dialogs in it is a note, such as the template's guide.
        if other.sheet not in used and (other.guessed[2] or len(other.guessed[1].table.columns) > 1)
    }
    return ExportReading(
        export.name, best.signature, best.mapping, best.is_remembered, readings, warnings, unread
    )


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


def _why_unread(sheet: _Candidate, read: _Candidate) -> str:
    if sheet.hidden:
        return _("The sheet is hidden")
    if read.mapping.sheet == read.sheet:
        return _("Another sheet was chosen for files with these columns")
    if sheet.guessed[2]:
        return _("Its columns differ from those of the sheet that was read; upload it separately")
    return _("No messages were found on the sheet")


def _refuse_missing_columns(corrections: Mapping, columns: Columns) -> None:
    present = set(map(words.squash, columns.table.columns))
    for name in corrections.columns:
        if words.squash(name) not in present and not columns.table.inner_names:
            raise RefusedError(
                _("The file has no column “{column}”; correct the mapping.").format(column=name)
            )


def _candidates(export: Export, corrections: Mapping, recall: Recall) -> Iterator[_Candidate]:
    sheets = export.sheets or [Sheet("", [])]
    names = [sheet.name for sheet in sheets]
    if corrections.sheet and any(names) and corrections.sheet not in names:
        raise RefusedError(
            _("The workbook has no sheet “{sheet}”; its sheets are {names}.").format(
                sheet=corrections.sheet, names=remarks.quoted(names)
            )
        )
    for place, sheet in enumerate(sheets):
        if corrections.sheet and sheet.name and sheet.name != corrections.sheet:
            continue
        # As first guessed, so that a corrected header row is found again next time.
        signature = export.table(place).signature()
        saved = recall(signature)
        mapping = (saved or Mapping()).corrected(corrections)
        header_row = mapping.header_row if len(sheet.rows) >= (mapping.header_row or 0) else None
        table = export.table(place, header_row)
        others = ((names[n], export.table(n)) for n in range(len(sheets)) if n != place)
        table, details = with_dialog_details(table, others)
        guessed = guess_layout(table, mapping)
        yield _Candidate(
            sheet.name, signature, mapping, bool(saved), guessed, sheet.hidden, details
        )


def _ids(table: Table) -> tuple[str, Sequence[str]]:
    columns = Columns(table, Mapping())
    if columns.pick_dialog_id() or columns.pick(Meaning.DIALOG_ID, "bare_id"):
        name = columns.of(Meaning.DIALOG_ID)[0]
        return name, table.columns[name]
    return "", ()

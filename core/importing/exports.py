"""One file: the sheets that hold its dialogs, each read with the mapping that applies to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from core.domain.base import RefusedError
from core.importing import remarks, words
from core.importing.columns import Columns
from core.importing.inputs import InputFile
from core.importing.joins import with_dialog_details
from core.importing.layouts.transcript_lines import is_role_word, pieces_of
from core.importing.mapping import LayoutName, Mapping, Meaning
from core.importing.reading import Reading, guess_layout, read_table
from core.importing.records import (
    json_values,
    looks_like_json,
    table_of_json,
    with_objects_spread,
    without_comments,
)
from core.importing.sheets import (
    Sheet,
    decode,
    empty_file,
    is_workbook,
    read_sheets,
    sheets_in_text,
)
from core.importing.tables import Table, table_of
from core.translations import _

# Finds the saved mapping for a table's signature.
Recall = Callable[[str], Mapping | None]
_MAIN = (Meaning.DIALOG_ID, Meaning.ROLE, Meaning.AUTHOR, Meaning.TIME, Meaning.STARTED_AT)


@dataclass
class Export:
    """A file parsed once, so that each correction only reads its rows again."""

    name: str
    sheets: list[Sheet] = field(default_factory=list)
    records: Table | None = None
    _tables: dict[tuple[int, int | None], Table] = field(default_factory=dict)

    def sheet_names(self) -> list[str]:
        return [sheet.name for sheet in self.sheets]

    def table(self, place: int, header_row: int | None = None) -> Table:
        if self.records is not None:
            return self.records
        if (place, header_row) not in self._tables:
            table = with_objects_spread(table_of(self.sheets[place], header_row))
            self._tables[place, header_row] = table
        return self._tables[place, header_row]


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


def parse(file: InputFile) -> Export:
    if is_workbook(file.data):
        return Export(file.name, read_sheets(file.data))
    text = decode(file.data)
    if looks_like_json(bare := without_comments(text)):
        records = table_of_json(json_values(bare))
        if not records.columns:
            raise empty_file()
        return Export(file.name, records=with_objects_spread(records))
    if _is_one_transcript(text):
        return Export(file.name, records=Table({"transcript": [text.strip()]}, [1]))
    return Export(file.name, sheets_in_text(text, file.data))


def _is_one_transcript(text: str) -> bool:
    """A chat saved as a text file, as WhatsApp does."""
    pieces = pieces_of(text[:5000].strip())[:10]
    heads = [p for p in pieces if p.stamp or (p.name and is_role_word(p.name))]
    return bool(heads) and heads[0] is pieces[0] and any(head.name for head in heads)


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

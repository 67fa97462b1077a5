"""Which sheets of a file hold its dialogs, and in which layout."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from core.domain.base import RefusedError
from core.importing import words
from core.importing.formats.files import ParsedFile
from core.importing.formats.tables import Sheet, TextTable
from core.importing.layouts import chains, lists, messages, transcripts, turns
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import DialogDraft, Rows
from core.importing.mapping import Mapping, Meaning
from core.importing.printing import quoted_names
from core.translations import _

# Finds the mapping that was saved for a table's signature.
FindMapping = Callable[[str], Mapping | None]
_MAIN = (Meaning.DIALOG_ID, Meaning.ROLE, Meaning.AUTHOR, Meaning.TIME, Meaning.STARTED_AT)
# On the sheet of dialogs such a column is about the dialog, but it would be taken for a message's.
_MISTAKABLE = ("text", "role", "author", "author_id", "loose_author", "time", "question", "answer")


class Layout(Protocol):
    """A way in which exports arrange dialogs: a module with these names."""

    @property
    def TITLE(self) -> str: ...

    @property
    def MEANINGS(self) -> tuple[Meaning, ...]:
        """What a column can be told to mean, besides what describes a whole dialog."""

    def guess(self, table: TextTable, mapping: Mapping) -> tuple[Columns, bool]:
        """Every column's meaning, and whether the table has what this layout needs."""

    def read(self, rows: Rows) -> list[DialogDraft]: ...


# The first layout that fits is taken.
LAYOUTS: dict[str, Layout] = {
    "lists": lists,
    "turns": turns,
    "transcripts": transcripts,
    "chains": chains,
    "messages": messages,
}


@dataclass
class SheetGuess:
    """How one sheet would be read. A CSV or JSON file is one sheet with no name."""

    name: str
    hidden: bool
    # Files with the same columns share it, and so share their corrections.
    signature: str
    mapping: Mapping
    is_remembered: bool
    layout: str
    columns: Columns
    fits: bool
    # The sheet whose columns were added to this one's.
    details_sheet: str | None

    @property
    def is_named_in_mapping(self) -> bool:
        return self.mapping.sheet == self.name

    def score(self) -> tuple[bool, bool, bool, bool, int, int]:
        columns = self.columns
        known = sum(bool(columns.of(meaning)) for meaning in _MAIN) - 2 * len(columns.assumed)
        return (
            self.is_named_in_mapping,
            self.fits,
            not self.hidden,
            # Where nothing fits, an empty sheet of messages says more than the guide beside it.
            self.fits or sum(map(words.is_heading, columns.table.columns)) > 1,
            min(known, 2),
            len(columns.table),
        )


def choose_sheets(
    file: ParsedFile, corrections: Mapping, find_mapping: FindMapping
) -> tuple[list[SheetGuess], dict[str, str], list[str]]:
    """The sheets to read, which have the same columns; why each other one is not; and warnings."""
    guesses = list(_guess_sheets(file, corrections, find_mapping))
    best = max(guesses, key=SheetGuess.score)
    _refuse_missing_columns(corrections, best.columns)

    def is_read_too(other: SheetGuess) -> bool:
        is_alike = other.signature == best.signature and other.fits
        return is_alike and not other.hidden and not best.is_named_in_mapping

    chosen = {one.name: one for one in guesses if one is best or is_read_too(one)}
    others = [one for one in guesses if one.name not in chosen]
    warnings = []
    if (fitting := [one.name for one in others if one.fits]) and not best.mapping.sheet:
        sentence = _("These sheets seem to hold chats too, but were not read: {names}.")
        warnings.append(sentence.format(names=quoted_names(fitting)))
    joined = {one.details_sheet for one in chosen.values()}
    unread = {
        one.name: _why_unread(one, best)
        for one in others
        # A single column with no dialogs in it is a note, such as the template's guide.
        if one.name not in joined and (one.fits or len(one.columns.table.columns) > 1)
    }
    return list(chosen.values()), unread, warnings


def _guess_sheets(
    file: ParsedFile, corrections: Mapping, find_mapping: FindMapping
) -> Iterator[SheetGuess]:
    sheets = file.sheets or [Sheet("", [])]
    names = [sheet.name for sheet in sheets]
    if corrections.sheet and any(names) and corrections.sheet not in names:
        raise RefusedError(
            _("The workbook has no sheet “{sheet}”; its sheets are {names}.").format(
                sheet=corrections.sheet, names=quoted_names(names)
            )
        )
    if corrections.layout and corrections.layout not in LAYOUTS:
        sentence = _("There is no layout “{layout}”; use one of {names}.")
        raise RefusedError(sentence.format(layout=corrections.layout, names=", ".join(LAYOUTS)))
    for place, sheet in enumerate(sheets):
        if corrections.sheet and sheet.name and sheet.name != corrections.sheet:
            continue
        # As first guessed, so that a corrected header row is found again next time.
        signature = file.table(place).signature()
        saved = find_mapping(signature)
        mapping = (saved or Mapping()).corrected(corrections)
        header_row = mapping.header_row if len(sheet.rows) >= (mapping.header_row or 0) else None
        table = file.table(place, header_row)
        others = ((names[n], file.table(n)) for n in range(len(sheets)) if n != place)
        table, details = _with_dialog_details(table, others)
        for layout in [mapping.layout] if mapping.layout else LAYOUTS:
            columns, fits = LAYOUTS[layout].guess(table, mapping)
            if fits:
                break
        columns.meanings |= dict.fromkeys(columns.free(), Meaning.IGNORE)
        yield SheetGuess(
            sheet.name,
            sheet.hidden,
            signature,
            mapping,
            bool(saved),
            layout,
            columns,
            fits,
            details,
        )


def _why_unread(sheet: SheetGuess, read: SheetGuess) -> str:
    if sheet.hidden:
        return _("The sheet is hidden")
    if read.is_named_in_mapping:
        return _("Another sheet was chosen for files with these columns")
    if sheet.fits:
        return _("Its columns differ from those of the sheet that was read; upload it separately")
    return _("No messages were found on the sheet")


def _with_dialog_details(
    table: TextTable, others: Iterable[tuple[str, TextTable]]
) -> tuple[TextTable, str | None]:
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
            if words.squash(name) not in taken and not words.is_heading(name, *_MISTAKABLE)
        }
        return replace(table, columns=table.columns | added), sheet
    return table, None


def _refuse_missing_columns(corrections: Mapping, columns: Columns) -> None:
    present = set(map(words.squash, columns.table.columns))
    for name in corrections.columns:
        if words.squash(name) not in present and not columns.table.inner_names:
            raise RefusedError(
                _("The file has no column “{column}”; correct the mapping.").format(column=name)
            )


def _ids(table: TextTable) -> tuple[str, Sequence[str]]:
    columns = Columns(table, Mapping())
    if columns.pick_dialog_id() or columns.pick(Meaning.DIALOG_ID, "bare_id"):
        name = columns.of(Meaning.DIALOG_ID)[0]
        return name, table.columns[name]
    return "", ()

"""What came of reading a file: its drafts, and what the user must be asked or told."""

import pickle
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from core.domain.base import RefusedError
from core.domain.dialogs import Role, Skipped
from core.domain.questions import is_retest_table
from core.importing import limits, words
from core.importing.formats.files import ParsedFile
from core.importing.formats.tables import TextTable
from core.importing.layouts.choosing import LAYOUTS, FindMapping, SheetGuess, choose_sheets
from core.importing.layouts.columns import FIELD_PREFIX, Columns
from core.importing.layouts.drafts import DialogDraft, Rows
from core.importing.layouts.message_rows import leave_out_history
from core.importing.layouts.unseen import leave_out_reasoning
from core.importing.mapping import Mapping, Meaning
from core.importing.people import SpeakerSummary, assign_roles, leave_out_unwanted
from core.importing.printing import quoted_names
from core.translations import N_, _, formats

_COPIED_INTO_DRAFTS = (Meaning.DIALOG_ID, Meaning.TEXT, Meaning.TIME, Meaning.ROLE, Meaning.AUTHOR)
_FEWEST_DOUBTED, _FEWEST_DOUBTED_ALONE = 3, 6
_SHARE_OF_SINGLES = 0.9
_EXCEL_CELL_LIMIT = 32_767
_COMMON_CUTS = (255, 256, 500, 512, 1000, 1024, 2000, 4000)
_ASSUMED = {
    Meaning.DIALOG_ID: N_("The column “{column}” was taken for the chat id."),
    Meaning.TEXT: N_("The column “{column}” was taken for the message text."),
    Meaning.QUESTION: N_("The column “{column}” was taken for the customer's words."),
    Meaning.ANSWER: N_("The column “{column}” was taken for the replies."),
    Meaning.ROLE: N_("The column “{column}” was taken to say who speaks."),
    Meaning.FROM_STAFF: N_("Rows with a value in the column “{column}” were taken for replies."),
}


@dataclass(eq=False)
class TableReading:
    sheet: SheetGuess
    drafts: list[DialogDraft] = field(default_factory=list)
    speakers: list[SpeakerSummary] = field(default_factory=list)
    doubtful_names: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)
    # A date such as 03/04/2026 in a file where no other date settles the order.
    ambiguous_date: str | None = None
    # Why it cannot be read this way. The columns are kept, so that they can be corrected.
    refusal: str | None = None
    # Why its dialogs do not look like conversations, unless other tables complete them.
    doubt: str | None = None
    _packed: bytes | None = None

    def __post_init__(self) -> None:
        self.dialog_ids = [draft.id for draft in self.drafts]
        self.is_retest = is_retest_table(self.sheet.columns.table.columns)

    @property
    def unknown_speakers(self) -> list[SpeakerSummary]:
        return [speaker for speaker in self.speakers if speaker.role is None]

    @property
    def obstacle(self) -> str | None:
        """The cause of a refusal, or what must be asked before the table can be imported."""
        if names := [speaker.label or _("(empty)") for speaker in self.unknown_speakers]:
            return _(
                "The speakers {names} could be the customer, the bot or an agent; choose their "
                "roles on the Chats screen, or under “speakers” in a mapping file (--mapping)."
            ).format(names=quoted_names(names))
        if self.ambiguous_date and self.sheet.mapping.day_first is None:
            return _(
                "The date {date} is ambiguous, as the day or the month could come first; choose on "
                "the Chats screen, or set “day_first” to true or false in a mapping file "
                "(--mapping)."
            ).format(date=self.ambiguous_date)
        return self.refusal

    def pack(self) -> None:
        """Frees the cells while other files are read. Only `content` has them afterwards."""
        columns = self.sheet.columns
        for name in columns.of(*_COPIED_INTO_DRAFTS):
            if not name.startswith(FIELD_PREFIX):
                del columns.table.columns[name]
        self._packed = zlib.compress(pickle.dumps(self.content()), level=1)
        self.sheet.columns, self.drafts = Columns(TextTable({}, ()), self.sheet.mapping), []

    def content(self) -> tuple[Columns, list[DialogDraft]]:
        if self._packed is None:
            return self.sheet.columns, self.drafts
        columns, drafts = pickle.loads(zlib.decompress(self._packed))
        return columns, drafts


@dataclass
class FileReading:
    name: str
    is_from_archive: bool
    tables: list[TableReading]
    # By sheet, why it is not read.
    unread_sheets: dict[str, str]
    sheet_warnings: list[str]

    @property
    def main(self) -> TableReading:
        """The table to show: the one that needs the user, or else the first."""
        return next((table for table in self.tables if table.obstacle), self.tables[0])

    @property
    def obstacle(self) -> str | None:
        return self.main.obstacle

    @property
    def is_left_out(self) -> bool:
        """An archive may hold lists of users and the like beside the chats."""
        return self.is_from_archive and not self.main.sheet.fits

    @property
    def signature(self) -> str:
        return self.tables[0].sheet.signature

    @property
    def warnings(self) -> list[str]:
        return [warning for one in self.tables for warning in one.warnings] + self.sheet_warnings

    def skipped(self) -> Iterator[Skipped]:
        for sheet, cause in self.unread_sheets.items():
            yield Skipped(file=f"{self.name}: {sheet}", row=None, cause=cause)
        for table in self.tables:
            name = f"{self.name}: {table.sheet.name}" if len(self.tables) > 1 else self.name
            yield from (Skipped(file=name, row=row, cause=cause) for row, cause in table.skipped)


def read_file(
    file: ParsedFile, corrections: Mapping, find_mapping: FindMapping, *, is_last: bool = False
) -> FileReading:
    """With `is_last`, the file will not be read again, so its rows make room for the drafts."""
    sheets, unread, warnings = choose_sheets(file, corrections, find_mapping)
    if is_last:
        file.sheets.clear()
    tables = list(map(_read_table, sheets))
    return FileReading(file.name, file.is_from_archive, tables, unread, warnings)


def _read_table(sheet: SheetGuess) -> TableReading:
    if not sheet.fits:
        return TableReading(sheet, refusal=_why_no_messages(sheet))
    try:
        rows = Rows(sheet.columns, sheet.mapping)
        drafts = LAYOUTS[sheet.layout].read(rows)
        leave_out_unwanted(drafts, rows)
        if not rows.is_verbatim:
            leave_out_reasoning(drafts, rows)
            leave_out_history(drafts, rows)
        if not (drafts := [draft for draft in drafts if draft.lines]):
            raise RefusedError(_why_no_messages(sheet))
        for draft in drafts:
            for line in draft.lines:
                if len(line.text) > limits.MESSAGE_CHARACTERS:
                    raise limits.message_too_long(rows.table.row_numbers[line.row])
        speakers = assign_roles(drafts, sheet.columns, sheet.mapping)
    except RefusedError as error:
        return TableReading(sheet, refusal=str(error))
    warnings = [
        *rows.warnings,
        *_assumptions(rows.columns, speakers),
        *_signs_of_damage(drafts, rows),
    ]
    skipped = sorted(set(rows.skipped))
    reading = TableReading(
        sheet, drafts, speakers, rows.doubtful_names, warnings, skipped, rows.times.ambiguous
    )
    # A list of replies to judge, in our own columns and words, leaves nothing to guess.
    is_stated = {"dialog_id", "role", "text"} <= rows.table.columns.keys() and all(
        speaker.label in (Role.BOT, Role.AGENT) for speaker in speakers
    )
    if not rows.is_verbatim and not is_stated and not reading.obstacle:
        reading.doubt = _why_no_conversations(drafts)
    return reading


def _why_no_conversations(drafts: Sequence[DialogDraft]) -> str | None:
    """A chat or two may well go unanswered, but not all the chats of an export."""
    sizes = [len(draft.lines) for draft in drafts]
    if sum(sizes) < (_FEWEST_DOUBTED if len(drafts) > 1 else _FEWEST_DOUBTED_ALONE):
        return None
    if not any(line.role in (Role.BOT, Role.AGENT) for d in drafts for line in d.lines):
        return _("No chat has a reply, so the replies are missing or their speaker is mistaken")
    if sizes.count(1) >= len(sizes) * _SHARE_OF_SINGLES:
        return _(
            "Chats of one message: {count} of {total}, so the column that groups the rows may "
            "be mistaken"
        ).format(count=formats.number(sizes.count(1)), total=formats.number(len(sizes)))
    if not any(line.role is Role.CUSTOMER for draft in drafts for line in draft.lines):
        return _("No chat has a customer's message, so a speaker may be mistaken")
    return None


def _why_no_messages(sheet: SheetGuess) -> str:
    columns = sheet.columns
    if not sheet.fits and (texts := columns.of(Meaning.TEXT)):
        return _(
            "No column says who wrote the text in “{column}”, so it may not be message text at "
            "all; export the transcripts with their speakers, or say which column names them."
        ).format(column=texts[0])
    # The last line of a text that is no table may have been taken for headings.
    has_headings = columns.table.header_row == 1 or any(
        map(words.is_heading, columns.table.columns)
    )
    if not len(columns.table) and has_headings:
        return _(
            "The file is empty apart from its headings; type the chats below them, or export a "
            "period that has chats."
        )
    answers = [name for name in columns.table.columns if words.is_heading(name, "answer")]
    if answers and not any(any(columns.table.columns[name]) for name in answers):
        return _("The column “{column}” is empty; fill in the answers and upload again.").format(
            column=answers[0]
        )
    return _(
        "No message text was found among the columns {columns}; export the transcripts and "
        "not the list of chats, or say which column holds the text."
    ).format(columns=quoted_names(list(columns.table.columns), 8))


def _assumptions(columns: Columns, speakers: Sequence[SpeakerSummary]) -> Iterator[str]:
    for name in columns.assumed:
        sentence = _ASSUMED.get(columns.meanings[name], N_("Times were taken from “{column}”."))
        yield _(sentence).format(column=name)
    if columns.unused:
        yield _(
            "These columns are not used, as they are long or differ in nearly every row: {columns}."
        ).format(columns=quoted_names(columns.unused, 20))
    if assumed := [speaker.label for speaker in speakers if speaker.is_assumed and speaker.role]:
        yield _(
            "The file does not say who these speakers are, and they were taken for agents: {names}."
        ).format(names=quoted_names(assumed))


def _signs_of_damage(drafts: Sequence[DialogDraft], rows: Rows) -> Iterator[str]:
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
    ids = Counter(draft.id for draft in drafts if draft.id and not draft.longest_pause)
    if repeated := [dialog_id for dialog_id, count in ids.items() if count > 1]:
        yield _("Several chats share the id {ids}; they are kept apart.").format(
            ids=quoted_names(repeated)
        )


def _is_lost(text: str) -> bool:
    """Saving in an encoding that lacks Russian turns every letter into a question mark."""
    return text.count("? ?") > 1 and not any(map(str.isalpha, text))

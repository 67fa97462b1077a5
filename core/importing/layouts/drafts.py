"""Drafts, and what every layout needs to make them from rows: ids, times and order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from core.domain.base import RefusedError
from core.domain.dialogs import Role
from core.importing import words
from core.importing.layouts.columns import Columns
from core.importing.layouts.speakers import Speaker
from core.importing.mapping import Mapping, Meaning
from core.importing.times import Moment, TimeReader, all_in_iso, combine, resolve, zone_in_heading
from core.translations import _, formats

TIME_MEANINGS = (Meaning.TIME, Meaning.STARTED_AT, Meaning.ANSWER_TIME)
EXCEL_DIGITS = 15
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")


class Rows:
    def __init__(self, columns: Columns, mapping: Mapping) -> None:
        self.columns = columns
        self.table = columns.table
        self.mapping = mapping
        self.is_verbatim = columns.is_verbatim
        self.warnings = list(self.table.warnings)
        # Words before a colon in a transcript that were not taken for speakers, but may be.
        self.doubtful_names: list[str] = []
        self.skipped = list(self.table.skipped)
        self.times = TimeReader(mapping.day_first)
        for name in columns.of(*TIME_MEANINGS):
            self.times.learn(self.table.columns[name])
        for name in columns.of(Meaning.FIELD, Meaning.IGNORE):
            if columns.is_time(name):
                self.times.learn(self.table.columns[name], strict=False)
        self._moments: dict[str, Sequence[Moment | None]] = {}
        self._starts = self.moments(Meaning.STARTED_AT)

    def skip(self, row: int, cause: str) -> None:
        """Lists a row that is left out, unless it is a line of totals."""
        if not self.is_total(row):
            self.skipped.append((self.table.row_numbers[row], cause))

    def is_total(self, row: int) -> bool:
        worded = filter(None, (words.tokens(cells[row]) for cells in self.table.columns.values()))
        phrases = set(map(tuple, worded))
        return any(phrase[0] in words.listed("totals") for phrase in phrases) and all(
            len(phrase) <= 3 for phrase in phrases
        )

    def ids(self, meaning: Meaning = Meaning.DIALOG_ID) -> Sequence[str] | None:
        cells = self.columns.cells(meaning)
        if cells is None:
            return None
        distinct = set(cells)
        _refuse_rounded(distinct, self.columns.of(meaning)[0])
        # A column with gaps comes out of pandas as 17.0.
        is_float = all(re.fullmatch(r"(\d+[.,]0+)?", value) for value in distinct)
        tidy = {value: words.plain_number(value) for value in distinct if is_float}
        tidy |= {value: "" for value in distinct if value and words.is_nothing(value)}
        # An input method for Chinese or Japanese may type some rows' digits in their wide form.
        narrowed = ((v, unicodedata.normalize("NFKC", v)) for v in distinct if not v.isascii())
        tidy |= {value: plain for value, plain in narrowed if plain != value and plain in distinct}
        return [tidy.get(cell, cell) for cell in cells] if tidy else cells

    def moments(self, meaning: Meaning) -> Sequence[Moment | None]:
        names = self.columns.of(meaning)
        self._moments |= {n: self._moments_in(n) for n in names if n not in self._moments}
        columns = [self._moments[name] for name in names]
        if len(columns) < 2:
            return columns[0] if columns else [None] * len(self.table)
        return [combine(parts) for parts in zip(*columns, strict=True)]

    def start_of(self, rows: Iterable[int]) -> datetime | None:
        return resolve(next((self._starts[row] for row in rows if self._starts[row]), None))

    def timed(
        self, groups: Sequence[list[int]], meaning: Meaning = Meaning.TIME
    ) -> list[datetime | None]:
        """Each row's time. A clock reading takes its day from the rows above it."""
        moments = self.moments(meaning)
        times = [moment if isinstance(moment, datetime) else None for moment in moments]
        if times != list(moments):
            for rows in groups:
                start, previous = self.start_of(rows), None
                for row in rows:
                    times[row] = resolve(moments[row], start, previous)
                    previous = times[row] or previous
        return times

    def put_in_order(self, groups: Sequence[list[int]], times: Sequence[datetime | None]) -> None:
        """Sorts each dialog's rows by time. Ties keep the file's order, whichever way that runs."""
        positions = _as_numbers(self.columns.cells(Meaning.POSITION))
        message_ids = _as_numbers(self.columns.cells(Meaning.MESSAGE_ID))
        clues: list[Sequence[Any]] = [times, positions, message_ids]
        steps = next(filter(None, (_steps(groups, clue) for clue in clues if clue)), Counter())
        for rows in groups:
            if steps[False] > steps[True] * 3:
                rows.reverse()
            if positions and all(positions[row] is not None for row in rows):
                rows.sort(key=lambda row: positions[row] or 0)
                if len({positions[row] for row in rows}) == len(rows):
                    continue
            _sort_by_time(rows, times)
            if message_ids and len({times[row] for row in rows} - {None}) not in (0, len(rows)):
                by_id = sorted(rows, key=lambda row: message_ids[row] or 0)
                if [times[row] for row in by_id] == [times[row] for row in rows]:
                    rows[:] = by_id

    def _moments_in(self, name: str) -> Sequence[Moment | None]:
        cells = self.table.columns[name]
        zone = zone_in_heading(name)
        if not zone and (plain := all_in_iso(cells)):
            return plain
        read = {cell: self.times.read(cell) for cell in dict.fromkeys(cells)}
        if zone:
            for cell, moment in read.items():
                if isinstance(moment, datetime | time) and not moment.tzinfo:
                    read[cell] = moment.replace(tzinfo=zone)
        unread = [cell for cell, at in read.items() if at is None and not words.is_nothing(cell)]
        if unread := [
            cell for cell in unread if not words.listed("totals") & set(words.tokens(cell))
        ]:
            self.warnings.append(
                _(
                    "Values in the column “{column}” that are not a date or time were left out: "
                    "{count}, such as “{value}” in row {row}."
                ).format(
                    column=name,
                    count=formats.number(len(unread)),
                    value=unread[0][:40],
                    row=self.table.row_numbers[cells.index(unread[0])],
                )
            )
        _refuse_half_swapped(read, name)
        return [read[cell] for cell in cells]


@dataclass(slots=True)
class Line:
    row: int
    speaker: Speaker
    text: str
    time: datetime | None = None
    role: Role | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Several times quicker to pickle than a class with slots is by default.
        return Line, (self.row, self.speaker, self.text, self.time, self.role)


@dataclass(slots=True)
class DialogDraft:
    id: str | None
    rows: Sequence[int]
    lines: list[Line]
    start: datetime | None = None
    # Staff that the transcript itself names, as in "Agent Marcus B".
    staff: Sequence[str] = ()
    # In a chain of replies: the message that it hangs from, which may be in another file.
    root: str | None = None
    message_ids: Sequence[str] = ()
    # Where the id only names the customer: after a longer pause it is another dialog.
    longest_pause: timedelta | None = None
    # The texts, or times, of what the file holds for it and was left out on purpose.
    left_out: tuple[str | datetime, ...] = ()
    step_ids: tuple[str, ...] = ()

    @property
    def is_undated(self) -> bool:
        return not self.start and not any(line.time for line in self.lines)


def filled_down(ids: Sequence[str]) -> Sequence[str]:
    """Repeats an id that is typed only on its dialog's first row."""
    if all(ids):
        return ids
    blanks = sum(not value for value in ids)
    repeats = sum(1 for above, below in pairwise(ids) if above and above == below)
    starts = sum(1 for above, below in pairwise(ids) if above and not below)
    is_habit = repeats == 0 or (starts > 1 and blanks * 3 >= repeats)
    following = [""] * len(ids)
    for row in range(len(ids) - 2, -1, -1):
        following[row] = ids[row + 1] or following[row + 1]
    filled, above = [], ""
    for value, below in zip(ids, following, strict=True):
        above = value or above
        filled.append(value or (above if is_habit or above == below else ""))
    return filled


def grouped(keys: Iterable[Hashable]) -> dict[Any, list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for row, key in enumerate(keys):
        groups.setdefault(key, []).append(row)
    return groups


def _as_numbers(cells: Sequence[str] | None) -> list[int | None]:
    plain = map(words.plain_number, cells or ())
    return [int(cell) if cell.isdecimal() and len(cell) < 30 else None for cell in plain]


def _steps(groups: Sequence[list[int]], values: Sequence[Any]) -> Counter[bool]:
    """How often the value rises (True) and falls (False) from one row of a dialog to the next."""
    steps: Counter[bool] = Counter()
    for rows in groups[:2000]:
        known = [values[row] for row in rows if values[row] is not None]
        with suppress(TypeError):
            steps.update(above < below for above, below in pairwise(known) if above != below)
    return steps


def _sort_by_time(rows: list[int], times: Sequence[datetime | None]) -> None:
    # A row with no time stays after the row above it.
    latest = next((times[row] for row in rows if times[row]), None)
    if latest is None:
        return
    keys: dict[int, datetime] = {}
    for row in rows:
        keys[row] = latest = times[row] or latest
    # Times with and without an offset cannot be compared; the file's order then stands.
    with suppress(TypeError):
        rows[:] = sorted(rows, key=keys.__getitem__)


def _refuse_rounded(ids: set[str], column: str) -> None:
    long = [value for value in ids if len(value) > EXCEL_DIGITS and value.isdecimal()]
    lost = "".join(value[EXCEL_DIGITS:] for value in long)
    rounded = [value for value in ids if "+" in value and _SCIENTIFIC.fullmatch(value)]
    if rounded or (len(lost) > 2 and not lost.strip("0")):
        raise RefusedError(
            _(
                "Excel has rounded the ids in the column “{column}” (such as {value}), so chats "
                "cannot be told apart; upload the original export without saving it in Excel."
            ).format(column=column, value=min(rounded or long))
        )


def _refuse_half_swapped(read: dict[str, Moment | None], column: str) -> None:
    """Excel in another locale turns 03/04 into a date the wrong way round and leaves 16/04 text."""
    converted: list[date] = []
    left: list[date] = []
    for cell, moment in read.items():
        if isinstance(moment, date):
            is_converted = cell[4:5] == "-"
            if is_converted == (moment.day > 12):
                return
            (converted if is_converted else left).append(date(*moment.timetuple()[:3]))
    swapped = [date(day.year, day.day, day.month) for day in converted]

    def span(days: list[date]) -> timedelta:
        return max(days + left) - min(days + left)

    if converted and left and span(swapped) * 2 < span(converted):
        raise RefusedError(
            _(
                "Excel seems to have swapped the day and the month in part of the column "
                "“{column}”; upload the original export without saving it in Excel."
            ).format(column=column)
        )

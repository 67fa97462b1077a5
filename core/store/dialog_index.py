"""All dialogs as compact arrays, so that filtering a hundred thousand takes milliseconds."""

from dataclasses import dataclass, fields
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache

import numpy as np
from sqlalchemy import Integer, cast
from sqlmodel import col, func

from core.domain.dialogs import Role
from core.domain.filters import DialogFilter, searchable
from core.store import revisions
from core.store.arrays import Mask, Numbers, fetch_numbers
from core.store.database import reading
from core.store.dialog_rows import NOT_JOINED, SPEAKER_BITS
from core.store.fields import field_column
from core.store.preferences import time_zone
from core.store.tables.dialogs import DialogRow, DialogTextRow, UploadDialogRow


@dataclass(frozen=True)
class DialogIndex:
    """One entry per dialog in each array.

    `started_at` is in seconds since 1970. For a dialog that is not `dated`, it is when it arrived.
    """

    numbers: Numbers
    source_ids: Numbers
    started_at: Numbers
    speakers: Numbers
    has_context: Mask
    excluded: Mask
    dated: Mask

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Mask | Numbers | slice) -> "DialogIndex":
        return DialogIndex(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def undated_count(self) -> int:
        return len(self) - int(np.count_nonzero(self.dated))

    def within(self, since: date | None, until: date | None) -> Mask:
        """Those that began, or else arrived, on these days or between them."""
        found, zone = np.ones(len(self), dtype=bool), time_zone()
        if since:
            found &= self.started_at >= start_of_day(since, zone)
        if until and until < date.max:
            found &= self.started_at < start_of_day(until + timedelta(days=1), zone)
        return found

    def speaks(self, role: Role) -> Mask:
        return np.asarray(self.speakers & SPEAKER_BITS[role], dtype=bool)


def find_dialogs(wanted: DialogFilter) -> DialogIndex:
    """The dialogs that fit, by ascending number."""
    with reading() as session:
        stamp = revisions.stamp(session, revisions.DIALOGS)
    index = _whole_index(stamp)
    keep = np.ones(len(index), dtype=bool)
    if wanted.excluded is not None:
        keep &= index.excluded == wanted.excluded
    if wanted.source_ids is not None:
        keep &= np.isin(index.source_ids, wanted.source_ids)
    if wanted.since or wanted.until:
        keep &= index.dated & index.within(wanted.since, wanted.until)
    if wanted.numbers is not None:
        keep &= np.isin(index.numbers, wanted.numbers)
    if wanted.upload_id is not None:
        keep &= np.isin(index.numbers, _of_upload(wanted.upload_id))
    if wanted.text.strip():
        keep &= np.isin(index.numbers, _containing(searchable(wanted.text.strip()), stamp))
    for name, values in wanted.fields.items():
        keep &= field_column(name, index.numbers).is_one_of(values)
    return index[keep]


def start_of_day(day: date, zone: tzinfo) -> int:
    return int(datetime.combine(day, time.min, zone).timestamp())


@lru_cache(maxsize=1)
def _whole_index(stamp: str) -> DialogIndex:
    excluded = func.coalesce(DialogRow.excluded_by_person, DialogRow.excluded_by_rule)
    columns = [DialogRow.id, DialogRow.source_id, DialogRow.started_at, DialogRow.speakers]
    flags = [cast(flag, Integer) for flag in (DialogRow.has_context, excluded, DialogRow.dated)]
    with reading() as session:
        table = fetch_numbers(session, [*columns, *flags], NOT_JOINED)
    table = table[:, np.argsort(table[0])]
    return DialogIndex(*table[: len(columns)], *(table[len(columns) :] > 0))


def _of_upload(upload_id: int) -> Numbers:
    with reading() as session:
        of_upload = col(UploadDialogRow.upload_id) == upload_id
        return fetch_numbers(session, [UploadDialogRow.dialog_id], of_upload).ravel()


@lru_cache(maxsize=8)
def _containing(text: str, stamp: str) -> Numbers:
    found = col(DialogTextRow.search_text).contains(text, autoescape=True)
    with reading() as session:
        return fetch_numbers(session, [DialogTextRow.dialog_id], found).ravel()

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
from core.store.dialog_rows import SPEAKER_BITS
from core.store.fields import field_column
from core.store.preferences import time_zone
from core.store.tables.dialogs import DialogRow, DialogTextRow, UploadDialogRow


@dataclass(frozen=True)
class DialogIndex:
    """One entry per dialog in each array. `started_at` is in seconds since 1970."""

    numbers: Numbers
    source_ids: Numbers
    started_at: Numbers
    speakers: Numbers
    has_context: Mask
    excluded: Mask

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Mask | Numbers | slice) -> "DialogIndex":
        return DialogIndex(*(getattr(self, field.name)[rows] for field in fields(self)))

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
    if wanted.since:
        keep &= index.started_at >= start_of_day(wanted.since, time_zone())
    if wanted.until and wanted.until < date.max:
        keep &= index.started_at < start_of_day(wanted.until + timedelta(days=1), time_zone())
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
    flags = [cast(col(DialogRow.has_context), Integer), cast(excluded, Integer)]
    with reading() as session:
        table = fetch_numbers(session, [*columns, *flags])
    numbers, sources, starts, speakers, has_context, out = table[:, np.argsort(table[0])]
    return DialogIndex(numbers, sources, starts, speakers, has_context > 0, out > 0)


def _of_upload(upload_id: int) -> Numbers:
    with reading() as session:
        of_upload = col(UploadDialogRow.upload_id) == upload_id
        return fetch_numbers(session, [UploadDialogRow.dialog_id], of_upload).ravel()


@lru_cache(maxsize=8)
def _containing(text: str, stamp: str) -> Numbers:
    found = col(DialogTextRow.search_text).contains(text, autoescape=True)
    with reading() as session:
        return fetch_numbers(session, [DialogTextRow.dialog_id], found).ravel()

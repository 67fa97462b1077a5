"""Choosing dialogs to erase: by their ids, or by the rule on how long they are kept."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlmodel import select

from core.domain.dialogs import dialog_title
from core.domain.filters import DialogFilter
from core.store.arrays import Numbers
from core.store.database import reading
from core.store.dialog_index import find_dialogs
from core.store.erasure import erase_dialogs
from core.store.preferences import preference, save_preference, time_zone
from core.store.sources import list_sources
from core.store.tables.dialogs import DialogRow

_DAYS = "retention_days"


@dataclass(frozen=True)
class NamedDialogs:
    numbers: list[int]
    unknown: list[str]


def dialogs_named(typed: str, source_ids: tuple[int, ...] | None = None) -> NamedDialogs:
    """Ids as the screens show them: one per line, or parted by commas, semicolons or spaces."""
    stored: dict[str, list[int]] = {}
    with reading() as session:
        rows = session.exec(select(DialogRow.id, DialogRow.file_id, DialogRow.source_id))
        for number, file_id, source_id in rows:
            if source_ids is None or source_id in source_ids:
                stored.setdefault(dialog_title(file_id, number), []).append(number)
    any_case = {title.casefold(): title for title in stored}

    def titles(text: str, separators: list[str]) -> list[str]:
        # An id may itself hold a comma or a space, so text is split only while it names nothing.
        if text in stored or text.casefold() in any_case:
            return [text if text in stored else any_case[text.casefold()]]
        if not separators:
            return [text] if text else []
        parts = re.split(separators[0], text)
        return [title for part in parts for title in titles(part.strip(' "'), separators[1:])]

    named = dict.fromkeys(titles(typed, [r"\r?\n", r"[,;\t]", r"\s+"]))
    return NamedDialogs(
        [number for title in named for number in stored.get(title, [])],
        [title for title in named if title not in stored],
    )


def retention_days() -> int | None:
    """None keeps dialogs for good."""
    days: int | None = preference(_DAYS)
    return days


def save_retention_days(days: int | None) -> None:
    save_preference(_DAYS, days)


def older_than(days: int) -> Numbers:
    """An undated dialog's age counts from its arrival. The samples are invented, so they stay."""
    sources = tuple(source.id for source in list_sources() if not source.is_sample)
    dialogs = find_dialogs(DialogFilter(source_ids=sources, excluded=None))
    return dialogs.numbers[~dialogs.within(_first_day_kept(days), None)]


def apply_retention() -> int:
    """Returns how many dialogs were erased."""
    if (days := retention_days()) is None:
        return 0
    kept_since = datetime.combine(_first_day_kept(days), time.min, time_zone())
    return erase_dialogs(older_than(days), sparing_since=kept_since)


def _first_day_kept(days: int) -> date:
    return datetime.now(time_zone()).date() - timedelta(days=days)

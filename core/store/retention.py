"""Choosing dialogs to erase: by id, by person, or by the rule on how long they are kept."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from sqlmodel import col, select

from core.domain.arrays import Numbers
from core.domain.dialogs import Dialog, dialog_title
from core.domain.erasures import ErasureWay
from core.domain.filters import DialogFilter, searchable
from core.store.database import reading
from core.store.dialogs import find_dialogs
from core.store.erasure import erase_dialogs
from core.store.preferences import preference, save_preference, time_zone
from core.store.quotations import RUSSIAN_ENDING, Quotation, possible_stems
from core.store.sources import list_sources
from core.store.tables.dialogs import DialogRow, DialogTextRow

RETENTION_DAYS = "retention_days"
# A phone number's last digits are the same with and without its country code.
_PHONE_DIGITS = 9


@dataclass(frozen=True)
class NamedDialogs:
    """`ambiguous` are ids that dialogs of several sources have."""

    numbers: list[int]
    unknown: list[str]
    ambiguous: list[str]


def dialogs_named(typed: str, source_ids: tuple[int, ...] | None = None) -> NamedDialogs:
    """Ids as the screens show them."""
    stored: dict[str, dict[int, int]] = {}
    with reading() as session:
        rows = session.exec(select(DialogRow.id, DialogRow.file_id, DialogRow.source_id))
        for number, file_id, source_id in rows:
            if source_ids is None or source_id in source_ids:
                stored.setdefault(dialog_title(file_id, number), {})[number] = source_id
    any_case = {title.casefold(): title for title in stored}

    ids = ids_in(typed, lambda text: text.casefold() in any_case)
    named = dict.fromkeys(
        one if one in stored else any_case.get(one.casefold(), one) for one in ids
    )
    return NamedDialogs(
        [number for title in named for number in stored.get(title, ())],
        [title for title in named if title not in stored],
        [title for title in named if len(set(stored.get(title, {}).values())) > 1],
    )


def ids_in(typed: str, is_known: Callable[[str], bool]) -> list[str]:
    """One per line, or parted by commas, semicolons or spaces."""

    def split(text: str, separators: list[str]) -> list[str]:
        # An id may itself hold a comma or a space, so text is split only while it names nothing.
        if not separators or is_known(text):
            return [text] if text else []
        parts = re.split(separators[0], text)
        return [one for part in parts for one in split(part.strip(' "'), separators[1:])]

    return split(typed, [r"\r?\n", r"[,;\t]", r"\s+"])


def dialogs_of_person(typed: str, source_ids: tuple[int, ...] | None = None) -> dict[int, str]:
    """By number, the words around a name, e-mail address, phone or other value, wherever it is."""
    if (pattern := _pattern_for(typed)) is None:
        return {}
    query = select(DialogTextRow.dialog_id, DialogTextRow.body).join(DialogRow)
    if source_ids is not None:
        query = query.where(col(DialogRow.source_id).in_(source_ids))
    found = {}
    with reading() as session:
        for number, body in session.exec(query.execution_options(yield_per=500)):
            for text in _texts_of(Dialog.model_validate_json(body)):
                if match := pattern.search(text):
                    found[number] = text[max(match.start() - 30, 0) : match.end() + 30]
                    break
    return dict(sorted(found.items()))


def _pattern_for(typed: str) -> re.Pattern[str] | None:
    """Whole words in any letter case. A name may be in either order, and in any Russian case."""
    digits = re.sub(r"\D", "", typed)
    if len(digits) >= _PHONE_DIGITS and re.fullmatch(r"[\d\s()+.-]+", typed):
        return re.compile(r"[\s().-]{0,2}".join(digits[-_PHONE_DIGITS:]) + r"(?!\d)")
    words = []
    for word in searchable(typed).replace(",", " ").split():
        stems = re.sub("['’]", "['’]", "|".join(map(re.escape, possible_stems(word))))
        words.append(f"(?:{stems.replace('е', '[её]')})(?:{RUSSIAN_ENDING})?")
    orders = "|".join(r"[\s,]+".join(order) for order in (words, words[::-1]))
    return re.compile(rf"(?<!\w)(?:{orders})(?!\w)", re.IGNORECASE) if words else None


def _texts_of(dialog: Dialog) -> Iterator[str]:
    yield from filter(None, (message.author for message in dialog.messages))
    yield from dialog.fields.values()
    yield from (message.text for message in dialog.messages)
    yield from filter(None, (dialog.id, dialog.assignee, dialog.context, dialog.expected_answer))


def retention_days() -> int | None:
    """None keeps dialogs for good."""
    days: int | None = preference(RETENTION_DAYS)
    return days


def save_retention_days(days: int | None) -> None:
    save_preference(RETENTION_DAYS, days)


def older_than(days: int) -> Numbers:
    """An undated dialog's age counts from its arrival. The samples are invented, so they stay."""
    sources = tuple(source.id for source in list_sources() if not source.is_sample)
    dialogs = find_dialogs(DialogFilter(source_ids=sources, excluded=None))
    return dialogs.numbers[~dialogs.within(_first_day_kept(days), None, time_zone())]


def apply_retention(quotations: Sequence[Quotation] = ()) -> int:
    """Returns how many dialogs were erased."""
    if (days := retention_days()) is None:
        return 0
    kept_since = datetime.combine(_first_day_kept(days), time.min, time_zone())
    return erase_dialogs(
        older_than(days), ErasureWay.RETENTION, quotations=quotations, sparing_since=kept_since
    )


def _first_day_kept(days: int) -> date:
    return datetime.now(time_zone()).date() - timedelta(days=days)

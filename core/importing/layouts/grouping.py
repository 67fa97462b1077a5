"""Which rows make one dialog, where the file has no id for it or has a misleading one."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice, pairwise

from core.domain.dialogs import Role
from core.importing import words
from core.importing.formats.tables import SAMPLE_SIZE
from core.importing.layouts.columns import Columns
from core.importing.layouts.drafts import DialogDraft, Line, filled_down, grouped
from core.importing.mapping import Meaning
from core.importing.times import TimeReader, resolve

# A customer who writes again after a longer pause begins a new dialog.
PAUSE_WITH_BOT = timedelta(minutes=30)
PAUSE_WITH_PEOPLE = timedelta(hours=6)
# One file's word that its rows are one ticket counts for more than two files' equal ids do.
_ID_REUSED_AFTER = timedelta(days=60)
_ANOTHER_DAY = timedelta(hours=12)
_TELEGRAM_ID = re.compile(r"\d{7,13}")
_STAFF = ("assignee", "agent_id", "bot_name")
_CUSTOMER = ("customer", "loose_customer")


def distinct(cells: Sequence[str]) -> int:
    return len(set(cells) - {""})


def row_id_column(columns: Columns) -> str | None:
    """The column that was guessed to hold the dialog's id, if it differs from row to row."""
    for name in columns.of(Meaning.DIALOG_ID)[:1]:
        cells = columns.table.columns[name]
        if name not in columns.given and distinct(cells) > max(1, len(cells) * 0.95):
            return name
    return None


def holds_exchanges(columns: Columns, name: str, speakers: Sequence[Hashable]) -> bool:
    """Most of its groups have more than one speaker, so it names no speaker itself."""
    heard = set(zip(filled_down(columns.table.columns[name]), speakers, strict=True))
    counts = Counter(dialog for dialog, _speaker in heard)
    return columns.is_name(name) and sum(n > 1 for n in counts.values()) * 2 >= len(counts)


def regroup_single_messages(columns: Columns, speakers: Sequence[Hashable]) -> None:
    """Where each row is one message with an id of its own, another column may group them."""
    row_id = row_id_column(columns)
    if columns.of(Meaning.DIALOG_ID) and not row_id:
        return

    def is_id(name: str) -> bool:
        is_code = columns.share(name, lambda cell: re.fullmatch(r"[^\W\d]+[-_ ]?\d+", cell)) > 0.9
        is_named = words.is_heading(name, "any_id", *_CUSTOMER)
        return (is_code or is_named) and not words.is_heading(name, *_STAFF)

    cells = columns.table.columns
    others = sorted(filter(is_id, columns.free()), key=lambda name: -distinct(cells[name]))
    named = _other_dialog_ids(columns) + others
    _regroup(columns, row_id, (name for name in named if holds_exchanges(columns, name, speakers)))


def regroup_exchanges(columns: Columns) -> None:
    """A row that holds a question and its answer may be a whole dialog, so it takes more proof."""
    if row_id := row_id_column(columns):
        cells = columns.table.columns
        matters = [n for n in columns.candidates("hinted_matter") if _is_one_visit_each(columns, n)]
        named = _other_dialog_ids(columns) + matters
        _regroup(columns, row_id, (n for n in named if 1 < distinct(cells[n]) < len(cells[n])))


def _is_one_visit_each(columns: Columns, name: str) -> bool:
    """A customer may come back about one order, and that is another dialog."""
    cells = columns.table.columns[name][:SAMPLE_SIZE]
    timed = next(filter(columns.is_time, columns.candidates("time")), None)
    stamps = columns.table.columns[timed][:SAMPLE_SIZE] if timed else [""] * len(cells)
    times = [resolve(moment) for moment in map(TimeReader().read, stamps)]
    return all(cells) and len(visits_of(cells, times)) == distinct(cells)


def drop_common_id(columns: Columns) -> None:
    """A “session” that is the same for several threads or users is a project's, or a default."""
    cells = columns.table.columns
    for name in columns.of(Meaning.DIALOG_ID)[:1]:
        if name in columns.given or distinct(cells[name]) > 1:
            return
        threads = [n for n in _inner(columns, "dialog_id") if distinct(cells[n]) > 1]
        users = [n for n in _inner(columns, *_CUSTOMER) if distinct(cells[n]) > 1]
        if threads or (users and words.squash(cells[name][0]) in words.listed("nobody")):
            columns.meanings[name] = Meaning.FIELD
            columns.assume(Meaning.DIALOG_ID, next(iter(threads), None))


def _inner(columns: Columns, *kinds: str) -> list[str]:
    """Free columns of these kinds, however deep in a record they stood."""
    fitting = (n for n in columns.free() if words.is_heading(n.rpartition(".")[2], *kinds))
    return [name for name in fitting if columns.is_name(name)]


def _other_dialog_ids(columns: Columns) -> list[str]:
    """A bare “Issue” or “Chat” may hold a topic or a channel."""
    names = columns.candidates("dialog_id")
    return [name for name in names if columns.share(name, re.compile(r"\d").search) > 0.5]


def _regroup(columns: Columns, row_id: str | None, fitting: Iterator[str]) -> None:
    if columns.assume(Meaning.DIALOG_ID, next(fitting, None)) and row_id:
        columns.meanings[row_id] = Meaning.MESSAGE_ID


def pick_returning_customer(columns: Columns) -> None:
    """In a bot's log with a user and no session, the user and the times tell the dialogs apart."""
    row_id, cells = row_id_column(columns), columns.table.columns
    is_test_set = columns.of(Meaning.EXPECTED_ANSWER) or columns.candidates("expected_answer")
    if is_test_set or (columns.of(Meaning.DIALOG_ID) and not row_id):
        return
    named = [n for kind in (*_CUSTOMER, "author_id", "author") for n in columns.candidates(kind)]
    people = columns.of(Meaning.CUSTOMER) or list(filter(columns.is_name, named))
    if not people and columns.of(Meaning.TIME):
        # A trace's “name” is that of its step, and a bot's log has no steps.
        is_trace = any(words.squash(name) in ("input", "inputs") for name in cells)
        loose = [] if is_trace else columns.candidates("hinted_user")
        people = [n for n in loose if columns.is_name(n) and 1 < distinct(cells[n]) < len(cells[n])]
        people = _inner(columns, *_CUSTOMER) or people
    if not (name := max(people, key=lambda name: distinct(cells[name]), default=None)):
        return
    if row_id and not words.is_heading(row_id, "bare_id"):
        # It is called a dialog's id, so only many rows that follow each other outweigh it.
        read = TimeReader().read
        times = [resolve(read(c)) for c in islice(columns.cells(Meaning.TIME) or (), SAMPLE_SIZE)]
        visits = visits_of(cells[name][: len(times)], times)
        if distinct(cells[name]) < 2 or not times or len(visits) * 4 > len(times) * 3:
            return
    columns.meanings[name] = Meaning.CUSTOMER
    columns.returning_customer = name
    if row_id:
        columns.meanings[row_id] = Meaning.MESSAGE_ID
        columns.row_id = row_id


def visits_of(customers: Sequence[str], times: Sequence[datetime | None]) -> list[list[int]]:
    """Each customer's rows that follow closely: in time or, with no times, in the file."""
    visits = []
    by_customer = grouped(customers)
    for customer, rows in by_customer.items():
        moments = {row: time.replace(tzinfo=None) for row in rows if (time := times[row])}
        is_nobody = words.is_nothing(customer) or words.squash(customer) in words.listed("nobody")
        # The only name in a file with no times is more likely whoever tried the questions.
        if is_nobody or (not moments and len(by_customer) == 1):
            visits += [[row] for row in rows]
            continue
        if len(moments) == len(rows):
            rows.sort(key=moments.__getitem__)
        visits.append(rows[:1])
        for above, row in pairwise(rows):
            is_timed = above in moments and row in moments
            if abs(moments[row] - moments[above]) > PAUSE_WITH_BOT if is_timed else row > above + 1:
                visits.append([])
            visits[-1].append(row)
    return sorted(map(sorted, visits))


def roots_and_depths(ids: Sequence[str], parents: Sequence[str]) -> dict[str, tuple[str, int]]:
    """For each message, the first of its chain of replies and how many steps away that is."""
    parent_of = {
        message: parent
        for message, parent in zip(ids, parents, strict=True)
        if parent not in ("", "0", "-1", message)
    }
    places: dict[str, tuple[str, int]] = {}
    for message in ids:
        path: dict[str, None] = {}
        while message not in places and message in parent_of and message not in path:
            path[message] = None
            message = parent_of[message]
        root, depth = places.setdefault(message, (message, 0))
        for steps, reply in enumerate(reversed(path), 1):
            places.setdefault(reply, (root, depth + steps))
    return places


def as_visits(drafts: list[DialogDraft], columns: Columns) -> list[DialogDraft]:
    """Where an id is used again months later, or only names the customer, as Telegram's does."""
    cells = columns.table.columns
    is_customers_id = any(
        words.is_heading(name, *_CUSTOMER)
        or any(cells[name] == cells[other] for other in columns.of(Meaning.CUSTOMER))
        or (words.is_heading(name, "messenger_id") and _are_returned_to(drafts))
        for name in columns.of(Meaning.DIALOG_ID)[:1]
        if name not in columns.given
    )
    split = split_at_pauses if is_customers_id else _split_if_reused
    return drafts if columns.is_verbatim else [visit for draft in drafts for visit in split(draft)]


def _split_if_reused(draft: DialogDraft) -> list[DialogDraft]:
    times = [line.time for line in draft.lines if line.time]
    is_long = times and times[-1].date() - times[0].date() >= _ID_REUSED_AFTER
    return _split_at(_ID_REUSED_AFTER, draft) if is_long else [draft]


def _are_returned_to(drafts: Sequence[DialogDraft]) -> bool:
    """Chats with a bot under ids like Telegram's, one of which goes on another day."""
    like = [draft for draft in drafts if _TELEGRAM_ID.fullmatch(words.squash(draft.id or ""))]
    roles = {line.speaker.role for draft in like for line in draft.lines}
    if len(like) * 2 < len(drafts) or roles & {Role.AGENT, None}:
        return False
    return any(
        later.timestamp() - earlier.timestamp() > _ANOTHER_DAY.total_seconds()
        for draft in like
        for earlier, later in pairwise(line.time for line in draft.lines if line.time)
    )


def split_at_pauses(draft: DialogDraft) -> list[DialogDraft]:
    """All that one customer ever wrote, as a dialog for each time that they came."""
    is_bot = all(line.speaker.role not in (Role.AGENT, None) for line in draft.lines)
    draft.longest_pause = PAUSE_WITH_BOT if is_bot else PAUSE_WITH_PEOPLE
    return _split_at(draft.longest_pause, draft)


def _split_at(pause: timedelta, draft: DialogDraft) -> list[DialogDraft]:
    stretches: list[list[Line]] = []
    latest = None
    for line in draft.lines:
        time = line.time.replace(tzinfo=None) if line.time else latest
        if not stretches or (time and latest and time - latest > pause):
            stretches.append([])
        stretches[-1].append(line)
        latest = time
    visits = stretches[:1]
    for stretch in stretches[1:]:
        roles = [line.speaker.role for line in stretch]
        is_awaited = visits[-1][-1].speaker.role is Role.CUSTOMER and roles[0] is Role.AGENT
        if is_awaited or not {Role.CUSTOMER, None}.intersection(roles):
            visits[-1] += stretch
        else:
            visits.append(stretch)
    if len(visits) < 2:
        return [draft]
    place_of = {row: place for place, row in enumerate(draft.rows)}
    edges = [0, *(place_of[visit[0].row] for visit in visits[1:]), len(draft.rows)]
    return [
        replace(
            draft, rows=draft.rows[start:end], lines=visit, start=None if start else draft.start
        )
        for visit, (start, end) in zip(visits, pairwise(edges), strict=True)
    ]

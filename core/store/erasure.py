"""Deleting dialogs so that no word of them is left in the database."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import datetime

import numpy as np
from sqlmodel import Session, col, delete, exists, select

from core.domain.filters import DialogFilter
from core.domain.runs import RunRequest
from core.store import revisions
from core.store.arrays import fetch_numbers
from core.store.database import (
    engine,
    exclude_writers,
    in_batches,
    put,
    reading,
    writing,
)
from core.store.dialog_index import find_dialogs
from core.store.preferences import preference, save_preference
from core.store.tables.dialogs import DialogRow, SourceRow, UploadDialogRow, UploadRow
from core.store.tables.results import ResultRow, VerdictRow
from core.store.tables.runs import RunRow
from core.store.tables.state import PreferenceRow

ERASED = "…"

# Set in the commit that deletes, so that not even a crash can leave the file unwiped.
_WIPE_DUE = "wipe_due"
_WAIT_FOR_READERS_SECONDS = 20


def erase_dialogs(numbers: Iterable[int], *, sparing_since: datetime | None = None) -> int:
    """Returns how many there were. Their results, labels and earlier copies go with them.

    Nothing ties the verdicts of a gate or an undone upload to a dialog, yet they may quote this
    one, so they all go too, apart from any made after `sparing_since`.
    """
    with writing() as session:
        count, changed = _erase(session, [int(number) for number in numbers], sparing_since)
    if changed:
        _forget_searches()
        wipe_if_due()
    return count


def erase_source(source_id: int) -> None:
    with writing() as session:
        exclude_writers(session, SourceRow)
        if (source := session.get(SourceRow, source_id)) is None:
            return
        # Invented chats need no erasing, and their verdicts serve again if they are added back.
        if not source.is_sample:
            numbers = session.exec(select(DialogRow.id).filter_by(source_id=source_id)).all()
            _erase(session, numbers, None)
            _note_wipe_due(session)
        session.exec(delete(SourceRow).filter_by(id=source_id))
        revisions.touch(session, revisions.DIALOGS)
    _forget_searches()
    wipe_if_due()


def is_wipe_due() -> bool:
    return bool(preference(_WIPE_DUE))


def wipe_if_due() -> None:
    """Rewrites SQLite's file and empties its log. If it cannot yet, the wipe stays due.

    `secure_delete` is not enough: moving a row to another page may leave a copy behind.
    """
    if not (due := preference(_WIPE_DUE)):
        return
    path = str(engine().url.database)
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_FOR_READERS_SECONDS)) as connection:
            connection.execute("VACUUM")
            is_blocked, *_pages = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.OperationalError:
        return
    if not is_blocked and preference(_WIPE_DUE) == due:
        save_preference(_WIPE_DUE, None)


def _erase(
    session: Session, numbers: Sequence[int], sparing_since: datetime | None
) -> tuple[int, bool]:
    """The number of dialogs deleted, and whether anything at all was."""
    exclude_writers(session, DialogRow)
    erased: dict[int, str] = {}
    uploads: set[int] = set()
    for batch in in_batches(numbers):
        chosen = col(DialogRow.id).in_(batch)
        fingerprints = select(DialogRow.id, DialogRow.messages_fingerprint).where(chosen)
        erased.update(session.exec(fingerprints).all())
        links = select(UploadDialogRow.upload_id).where(col(UploadDialogRow.dialog_id).in_(batch))
        uploads.update(session.exec(links.distinct()))
        session.exec(delete(DialogRow).where(chosen))
    verdicts = _loose_verdicts(session, erased, sparing_since)
    for batch in in_batches(verdicts):
        session.exec(delete(VerdictRow).where(col(VerdictRow.id).in_(batch)))
    _clear_uploads(session, uploads)
    if changed := bool(erased or verdicts):
        revisions.touch(session, revisions.DIALOGS, revisions.RESULTS)
        _note_wipe_due(session)
    return len(erased), changed


def _loose_verdicts(
    session: Session, erased: dict[int, str], sparing_since: datetime | None
) -> list[int]:
    """Verdicts that no remaining dialog accounts for."""
    facts = (VerdictRow.id, col(VerdictRow.dialog_id), VerdictRow.messages_fingerprint)
    has_dialog = exists().where(col(DialogRow.id) == VerdictRow.dialog_id)
    candidates = session.exec(select(*facts, VerdictRow.created_at).where(~has_dialog))
    gone = set(erased.values())
    remaining = set(session.exec(select(DialogRow.messages_fingerprint)))
    loose = [
        verdict
        for verdict, dialog, messages, made_at in candidates
        if dialog in erased
        or messages in gone
        or (messages not in remaining and (sparing_since is None or made_at < sparing_since))
    ]
    if not loose:
        return []
    # A remaining dialog with the very same messages may rest on one of them.
    in_use = fetch_numbers(session, [ResultRow.verdict_id], col(ResultRow.verdict_id).is_not(None))
    return [int(verdict) for verdict in np.setdiff1d(loose, in_use)]


def _clear_uploads(session: Session, upload_ids: set[int]) -> None:
    """The cause of a skipped row may quote it, and a file may be named after its customer."""
    has_dialogs = exists().where(col(UploadDialogRow.upload_id) == UploadRow.id)
    for batch in in_batches(list(upload_ids)):
        chosen = col(UploadRow.id).in_(batch)
        session.exec(delete(UploadRow).where(chosen, ~has_dialogs))
        for upload in session.exec(select(UploadRow).where(chosen)):
            skipped = json.loads(upload.skipped)
            upload.skipped = json.dumps([skip | {"cause": ERASED} for skip in skipped])


def _forget_searches() -> None:
    """A run remembers the search that chose its dialogs, which may be a customer's name."""
    with reading() as session:
        requests = session.exec(select(RunRow.id, RunRow.request)).all()
    for run_id, stored in requests:
        wanted = RunRequest.model_validate_json(stored).dialogs
        anywhere = DialogFilter(text=wanted.text, fields=wanted.fields, excluded=None)
        if (wanted.text or wanted.fields) and not len(find_dialogs(anywhere)):
            blank = {"text": ERASED, "fields": {}}
            with writing() as session:
                if run := session.get(RunRow, run_id, with_for_update={"key_share": True}):
                    request = RunRequest.model_validate_json(run.request)
                    changes = {"dialogs": wanted.model_copy(update=blank)}
                    run.request = request.model_copy(update=changes).model_dump_json()


def _note_wipe_due(session: Session) -> None:
    if session.get_bind().dialect.name == "sqlite":
        stamp = json.dumps(datetime.now().isoformat())
        put(session, PreferenceRow, [{"name": _WIPE_DUE, "value": stamp}])

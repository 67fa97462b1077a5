"""Reading whole dialogs."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from pydantic_core import from_json
from sqlmodel import col, select

from core.domain.dialogs import StoredDialog, dialog_title
from core.store.database import in_batches, reading
from core.store.tables.dialogs import DialogRow, DialogTextRow

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def load_dialogs(numbers: Iterable[int]) -> Iterator[StoredDialog]:
    """In the order given, a batch at a time. Dialogs deleted meanwhile are passed over."""
    for batch in in_batches([int(number) for number in numbers], 200):
        query = select(DialogRow, DialogTextRow.body).join(DialogTextRow)
        with reading() as session:
            rows = session.exec(query.where(col(DialogRow.id).in_(batch))).all()
        found = {row.id: _as_dialog(row, body) for row, body in rows}
        yield from (found[number] for number in batch if number in found)


def load_dialog(number: int) -> StoredDialog | None:
    return next(load_dialogs([number]), None)


def dialog_titles(numbers: Iterable[int]) -> dict[int, str]:
    """The file's id of each dialog, or `#number` where it had none."""
    return {n: dialog_title(file_id, n) for n, file_id in file_ids(numbers).items()}


def file_ids(numbers: Iterable[int]) -> dict[int, str | None]:
    found: dict[int, str | None] = {}
    with reading() as session:
        for batch in in_batches([int(number) for number in numbers]):
            query = select(DialogRow.id, DialogRow.file_id).where(col(DialogRow.id).in_(batch))
            found.update(session.exec(query).all())
    return found


def _as_dialog(row: DialogRow, body: str) -> StoredDialog:
    by_person, moment = row.excluded_by_person, _EPOCH + timedelta(seconds=row.started_at)
    return StoredDialog.model_validate(
        {
            **from_json(body),
            "number": row.id,
            "source_id": row.source_id,
            "started_at": moment if row.dated else None,
            "started_or_arrived_at": moment,
            "messages_fingerprint": row.messages_fingerprint,
            "excluded": row.excluded_by_rule if by_person is None else by_person,
        }
    )

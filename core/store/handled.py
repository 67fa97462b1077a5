"""Which critical failures someone has dealt with."""

from collections.abc import Sequence

from sqlmodel import col, delete

from core.domain.checklists import ChecklistVersion
from core.store.arrays import Numbers, fetch_numbers
from core.store.database import in_batches, put, reading, writing
from core.store.tables import now
from core.store.tables.dialogs import DialogRow
from core.store.tables.follow_up import FailureStatusRow


def handled_dialogs(version: ChecklistVersion, key: str) -> Numbers:
    of_criterion = col(FailureStatusRow.criterion_id) == version.criterion_ids[key]
    with reading() as session:
        return fetch_numbers(session, [FailureStatusRow.dialog_id], of_criterion).ravel()


def set_handled(
    version: ChecklistVersion,
    key: str,
    numbers: Sequence[int],
    handled: bool,
    author: str | None = None,
) -> None:
    cell = {"criterion_id": version.criterion_ids[key]}
    with writing() as session:
        for batch in in_batches(numbers):
            if handled:
                stored = fetch_numbers(session, [DialogRow.id], col(DialogRow.id).in_(batch))
                done = cell | {"author": author, "handled_at": now()}
                put(
                    session, FailureStatusRow, [done | {"dialog_id": n} for n in stored[0].tolist()]
                )
            else:
                of_batch = col(FailureStatusRow.dialog_id).in_(batch)
                session.exec(delete(FailureStatusRow).filter_by(**cell).where(of_batch))

"""People's answers, and the critical failures that they have dealt with.

An answer is set aside, not lost, when its question or chat changes.
"""

from collections.abc import Sequence
from typing import Any

from sqlmodel import Session, case, col, delete, select, update

from core.domain.arrays import Numbers
from core.domain.checklists import Answer, ChecklistVersion
from core.domain.verdicts import Label, LabelOrigin
from core.store.arrays import fetch_numbers
from core.store.database import in_batches, put, reading, writing
from core.store.dialog_rows import still_stored
from core.store.tables import now
from core.store.tables.dialogs import DialogRow
from core.store.tables.results import FailureStatusRow, LabelRow

_ANSWER_COLUMNS = ("dialog_id", "criterion_id", "answer")


def save_labels(version: ChecklistVersion, labels: Sequence[Label]) -> list[int]:
    """Returns ids for `delete_labels`."""
    with writing() as session:
        return [row.id for row in add_labels(session, version, labels)]


def add_labels(
    session: Session, version: ChecklistVersion, labels: Sequence[Label]
) -> list[LabelRow]:
    fingerprints = still_stored(session, {label.dialog_number for label in labels})
    rows = [
        LabelRow(
            dialog_id=label.dialog_number,
            criterion_id=version.criterion_ids[label.criterion],
            question=version.checklist.criterion(label.criterion).question,
            messages_fingerprint=fingerprints[label.dialog_number],
            **label.model_dump(include={"answer", "origin", "note", "author"}),
        )
        for label in labels
        if label.dialog_number in fingerprints
    ]
    session.add_all(rows)
    session.flush()
    return rows


def delete_labels(label_ids: Sequence[int]) -> None:
    with writing() as session:
        for batch in in_batches(label_ids):
            session.exec(delete(LabelRow).where(col(LabelRow.id).in_(batch)))


def withdraw_label(version: ChecklistVersion, dialog_number: int, key: str) -> None:
    """The verdict counts again in scores. An audit's answer is kept, to check the judge by."""
    cell = {"dialog_id": dialog_number, "criterion_id": version.criterion_ids[key]}
    question = version.checklist.criterion(key).question
    not_blind = col(LabelRow.origin) != LabelOrigin.AUDIT
    with writing() as session:
        session.exec(delete(LabelRow).filter_by(**cell, question=question).where(not_blind))
        session.exec(update(LabelRow).filter_by(**cell, question=question).values(withdrawn=True))


def current_labels(
    version: ChecklistVersion,
    numbers: Sequence[int] | None = None,
    origin: LabelOrigin | None = None,
) -> dict[tuple[int, str], Label]:
    """The label that counts in each cell, by dialog number and criterion key."""
    columns = ("dialog_id", "criterion_id", "answer", "origin", "note", "author", "created_at")
    keys = {number: key for key, number in version.criterion_ids.items()}
    return {
        (row.dialog_id, keys[row.criterion_id]): Label(
            dialog_number=row.dialog_id,
            criterion=keys[row.criterion_id],
            answer=Answer(row.answer),
            origin=LabelOrigin(row.origin),
            note=row.note,
            author=row.author,
            created_at=row.created_at,
        )
        for row in _current_rows(version, columns, numbers, origin)
    }


def current_answers(
    version: ChecklistVersion, origin: LabelOrigin | None = None
) -> dict[tuple[int, str], Answer]:
    """The answers alone of `current_labels`: every screen reads them all, so it must be quick."""
    return _by_cell(version, _current_rows(version, _ANSWER_COLUMNS, None, origin))


def blind_answers(version: ChecklistVersion) -> dict[tuple[int, str], Answer]:
    """Each cell's first answer in an audit: any later one was given after seeing the judge's."""
    rows = _current_rows(version, _ANSWER_COLUMNS, None, LabelOrigin.AUDIT, with_withdrawn=True)
    return _by_cell(version, rows[::-1])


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
        if handled:
            done = cell | {"author": author, "handled_at": now()}
            rows = [done | {"dialog_id": number} for number in still_stored(session, numbers)]
            put(session, FailureStatusRow, rows)
        else:
            for batch in in_batches(numbers):
                of_batch = col(FailureStatusRow.dialog_id).in_(batch)
                session.exec(delete(FailureStatusRow).filter_by(**cell).where(of_batch))


def _by_cell(version: ChecklistVersion, rows: Sequence[Any]) -> dict[tuple[int, str], Answer]:
    """Of a cell's several rows, the last wins."""
    keys = {number: key for key, number in version.criterion_ids.items()}
    answers = {answer.value: answer for answer in Answer}
    return {(number, keys[criterion]): answers[answer] for number, criterion, answer in rows}


def _current_rows(
    version: ChecklistVersion,
    columns: Sequence[str],
    numbers: Sequence[int] | None,
    origin: LabelOrigin | None,
    with_withdrawn: bool = False,
) -> Sequence[Any]:
    """Oldest first."""
    questions = {version.criterion_ids[c.key]: c.question for c in version.checklist.criteria}
    if not questions:
        return []
    query = (
        select(*(getattr(LabelRow, name) for name in columns))
        .join(DialogRow)
        .where(col(LabelRow.criterion_id).in_(questions))
        .where(LabelRow.question == case(questions, value=col(LabelRow.criterion_id)))
        .where(LabelRow.messages_fingerprint == DialogRow.messages_fingerprint)
        .order_by(col(LabelRow.id))
    )
    if not with_withdrawn:
        query = query.where(~col(LabelRow.withdrawn))
    if numbers is not None:
        query = query.where(col(LabelRow.dialog_id).in_(numbers))
    if origin is not None:
        query = query.where(LabelRow.origin == origin)
    with reading() as session:
        return session.connection().execute(query).all()

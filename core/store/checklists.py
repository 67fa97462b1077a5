"""Checklists, their immutable versions, and the notes pinned to their charts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from sqlmodel import Session, col, delete, select

from core.domain.base import RefusedError
from core.domain.checklists import Checklist, ChecklistEntry, ChecklistVersion
from core.store.database import put, reading, writing
from core.store.tables import now
from core.store.tables.checklists import (
    ChecklistRow,
    ChecklistSourceRow,
    ChecklistVersionRow,
    CriterionRow,
    CriterionWordingRow,
)
from core.store.tables.results import ChartNoteRow
from core.translations import _

LONGEST_NOTE = 120


class EditConflictError(RefusedError):
    """Someone else saved the checklist since this edit began."""


@dataclass(frozen=True)
class ChartNote:
    id: int
    day: date
    text: str
    author: str | None


def list_checklists(*, with_archived: bool = False) -> list[ChecklistEntry]:
    """The most recently run first, then the newest."""
    sources = defaultdict(list)
    with reading() as session:
        for link in session.exec(select(ChecklistSourceRow).order_by("source_id")):
            sources[link.checklist_id].append(link.source_id)
        latest_first = (col(ChecklistRow.used_at).desc().nulls_last(), col(ChecklistRow.id).desc())
        return [
            ChecklistEntry(**row.model_dump(), source_ids=tuple(sources[row.id]))
            for row in session.exec(select(ChecklistRow).order_by(*latest_first))
            if with_archived or not row.archived
        ]


def find_checklist(name: str) -> ChecklistEntry | None:
    wanted = name.strip().casefold()
    entries = list_checklists(with_archived=True)
    return next((entry for entry in entries if entry.name.casefold() == wanted), None)


def load_version(checklist_id: int, number: int | None = None) -> ChecklistVersion:
    """The latest version, unless a number is given."""
    with reading() as session:
        checklist = session.get(ChecklistRow, checklist_id)
        if checklist is None:
            raise RefusedError(_("This checklist has been deleted; choose another one."))
        row = session.get_one(ChecklistVersionRow, (checklist_id, number or checklist.version))
        return _as_version(row, _criterion_ids(session, checklist_id))


def list_versions(checklist_id: int) -> list[ChecklistVersion]:
    """Newest first."""
    query = select(ChecklistVersionRow).where(ChecklistVersionRow.checklist_id == checklist_id)
    with reading() as session:
        ids = _criterion_ids(session, checklist_id)
        rows = session.exec(query.order_by(col(ChecklistVersionRow.number).desc()))
        return [_as_version(row, ids) for row in rows]


def save_checklist(
    checklist: Checklist,
    *,
    based_on: ChecklistVersion | None = None,
    is_new: bool = False,
    note: str = "",
    author: str | None = None,
    is_sample: bool = False,
) -> ChecklistVersion:
    """Makes a version unless nothing changed.

    With `based_on` it is an edit of that checklist, which may rename it and is refused if someone
    has saved since. Without, it is a version of whichever checklist has its name, or a new one.
    With `is_new`, a name that is taken is refused.
    """
    with writing() as session:
        row = _row_to_save(session, checklist.name, based_on, is_new, is_sample)
        latest = session.get(ChecklistVersionRow, (row.id, row.version))
        if latest is None or Checklist.model_validate_json(latest.definition) != checklist:
            row.name, row.version, row.reviewed_at = checklist.name, row.version + 1, now()
            latest = ChecklistVersionRow(
                checklist_id=row.id,
                number=row.version,
                definition=checklist.model_dump_json(),
                note=note,
                author=author,
            )
            session.add(latest)
            register_criteria(session, row.id, checklist)
        return _as_version(latest, _criterion_ids(session, row.id))


def remember_use(checklist_id: int, judge: str, source_ids: Iterable[int]) -> None:
    """Called when a run starts: these become the checklist's usual judge and sources."""
    with writing() as session:
        row = session.get_one(ChecklistRow, checklist_id)
        row.judge, row.used_at = judge, now()
        links = [{"checklist_id": checklist_id, "source_id": int(s)} for s in set(source_ids)]
        put(session, ChecklistSourceRow, links)


def set_archived(checklist_id: int, archived: bool) -> None:
    with writing() as session:
        session.get_one(ChecklistRow, checklist_id).archived = archived


def mark_reviewed(checklist_id: int) -> None:
    with writing() as session:
        session.get_one(ChecklistRow, checklist_id).reviewed_at = now()


def delete_checklist(checklist_id: int) -> None:
    """Its versions, results and labels go with it; verdicts stay in the cache."""
    with writing() as session:
        session.exec(delete(ChecklistRow).where(col(ChecklistRow.id) == checklist_id))


def register_criteria(session: Session, checklist_id: int, checklist: Checklist) -> None:
    known = _criterion_ids(session, checklist_id)
    new = [criterion.key for criterion in checklist.criteria if criterion.key not in known]
    session.add_all(CriterionRow(checklist_id=checklist_id, key=key) for key in new)
    ids = _criterion_ids(session, checklist_id)
    wordings = [
        {
            "criterion_id": ids[criterion.key],
            "wording_fingerprint": criterion.fingerprint,
            "passing_verdict": criterion.passing_verdict,
        }
        for criterion in checklist.criteria
    ]
    put(session, CriterionWordingRow, wordings)


def chart_notes(checklist_id: int) -> list[ChartNote]:
    """The earliest first."""
    query = select(ChartNoteRow).where(ChartNoteRow.checklist_id == checklist_id)
    with reading() as session:
        rows = session.exec(query.order_by("day", "id"))
        return [ChartNote(row.id, row.day, row.text, row.author) for row in rows]


def pin_note(checklist_id: int, day: date, text: str, author: str | None = None) -> None:
    line = " ".join(text.replace("\0", "").split())
    if not line:
        raise RefusedError(_("The note is empty; write what changed, such as “bot v2”."))
    with writing() as session:
        session.add(ChartNoteRow(checklist_id=checklist_id, day=day, text=line, author=author))


def remove_note(note_id: int) -> None:
    with writing() as session:
        session.exec(delete(ChartNoteRow).where(col(ChartNoteRow.id) == note_id))


def _row_to_save(
    session: Session, name: str, based_on: ChecklistVersion | None, is_new: bool, is_sample: bool
) -> ChecklistRow:
    rows = session.exec(select(ChecklistRow).order_by("id").with_for_update(key_share=True)).all()
    namesake = next((row for row in rows if row.name.casefold() == name.casefold()), None)
    taken = _("A checklist named “{name}” already exists; choose another name.").format(name=name)
    if based_on is None:
        if namesake and is_new:
            raise RefusedError(taken)
        row = namesake or ChecklistRow(name=name, is_sample=is_sample)
        session.add(row)
        session.flush()
        return row
    edited = next((row for row in rows if row.id == based_on.checklist_id), None)
    if edited is None or edited.version != based_on.number:
        raise EditConflictError(
            _("Someone changed this checklist while you were editing; review their changes first.")
        )
    if namesake and namesake is not edited:
        raise RefusedError(taken)
    return edited


def _criterion_ids(session: Session, checklist_id: int) -> dict[str, int]:
    query = select(CriterionRow.key, CriterionRow.id)
    return dict(session.exec(query.where(CriterionRow.checklist_id == checklist_id)).all())


def _as_version(row: ChecklistVersionRow, criterion_ids: dict[str, int]) -> ChecklistVersion:
    return ChecklistVersion(
        **row.model_dump(exclude={"definition"}),
        checklist=Checklist.model_validate_json(row.definition),
        criterion_ids=criterion_ids,
    )

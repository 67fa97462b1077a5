"""Dated notes that people pin to a checklist's charts, such as "bot v2"."""

from dataclasses import dataclass
from datetime import date

from sqlmodel import col, delete, select

from core.domain.base import RefusedError
from core.store.database import reading, writing
from core.store.tables.follow_up import ChartNoteRow
from core.translations import _

LONGEST_NOTE = 120


@dataclass(frozen=True)
class ChartNote:
    id: int
    day: date
    text: str
    author: str | None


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

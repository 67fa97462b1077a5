"""Stamps that tell any process when its cached arrays have gone out of date."""

from uuid import uuid4

from sqlmodel import Session, select

from core.store.database import put
from core.store.tables.settings import RevisionRow

DIALOGS = "dialogs"
RESULTS = "results"


def touch(session: Session, *subjects: str) -> None:
    # Random, not counted: a restored or new database must never repeat a cached stamp.
    put(session, RevisionRow, [{"subject": s, "stamp": uuid4().hex} for s in sorted(subjects)])


def stamp(session: Session, subject: str) -> str:
    query = select(RevisionRow.stamp).where(RevisionRow.subject == subject)
    return session.exec(query).first() or ""

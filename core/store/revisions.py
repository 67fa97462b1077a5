"""Stamps that tell any process when its cached arrays have gone out of date."""

from uuid import uuid4

from sqlmodel import Session, col, select

from core.store.database import put, reading
from core.store.tables.settings import RevisionRow

DIALOGS = "dialogs"
RESULTS = "results"


def touch(session: Session, *subjects: str) -> None:
    # Random, not counted: a restored or new database must never repeat a cached stamp.
    put(session, RevisionRow, [{"subject": s, "stamp": uuid4().hex} for s in sorted(subjects)])


def stamp(*subjects: str) -> str:
    """It changes whenever any of the subjects does."""
    query = select(RevisionRow.stamp).where(col(RevisionRow.subject).in_(subjects))
    with reading() as session:
        return " ".join(session.exec(query.order_by("subject")))

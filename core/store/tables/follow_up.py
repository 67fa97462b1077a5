from datetime import date, datetime

from sqlmodel import Field, SQLModel

from core.store.tables import NEVER_REUSE_IDS, now


class ChartNoteRow(SQLModel, table=True):
    __tablename__ = "chart_note"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    checklist_id: int = Field(foreign_key="checklist.id", ondelete="CASCADE", index=True)
    day: date
    text: str
    author: str | None = None


class FailureStatusRow(SQLModel, table=True):
    """A critical failure that someone has dealt with. Confirming or denying one is a label."""

    __tablename__ = "failure_status"

    criterion_id: int = Field(foreign_key="criterion.id", ondelete="CASCADE", primary_key=True)
    dialog_id: int = Field(
        foreign_key="dialog.id", ondelete="CASCADE", primary_key=True, index=True
    )
    author: str | None = None
    handled_at: datetime = Field(default_factory=now)

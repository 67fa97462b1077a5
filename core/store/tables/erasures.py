from datetime import datetime

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from core.store.tables import now


class ErasureRow(SQLModel, table=True):
    """One act of erasing. It outlives its dialogs' return, so that no backup bars them again."""

    __tablename__ = "erasure"

    id: str = Field(primary_key=True, description="Random, so that two databases can be joined")
    way: str
    author: str | None = None
    created_at: datetime = Field(default_factory=now)


class ErasedDialogRow(SQLModel, table=True):
    """The `Fingerprints` of a dialog that must stay out. It holds no text."""

    __tablename__ = "erased_dialog"

    erasure_id: str = Field(foreign_key="erasure.id", primary_key=True)
    position: int = Field(primary_key=True)
    id_key: str | None = Field(index=True)
    opening_key: str = Field(index=True)
    started_at: int | None = Field(sa_type=BigInteger, description="Seconds since 1970, UTC")
    messages: str = Field(description="Separated by spaces")
    own_words: str

from datetime import datetime

from sqlmodel import Field, SQLModel

from core.store.tables import NEVER_REUSE_IDS


class AccountRow(SQLModel, table=True):
    __tablename__ = "account"
    __table_args__ = NEVER_REUSE_IDS

    id: int = Field(default=None, primary_key=True)
    name: str
    folded_name: str = Field(unique=True)
    password_hash: str
    is_administrator: bool
    signed_in_at: datetime | None = None


class SignInRow(SQLModel, table=True):
    """One signed-in browser. Only a digest of its cookie is kept."""

    __tablename__ = "sign_in"

    digest: str = Field(primary_key=True)
    account_id: int = Field(foreign_key="account.id", ondelete="CASCADE", index=True)
    expires_at: datetime

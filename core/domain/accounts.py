"""The people who may sign in to a team server."""

from datetime import datetime

from core.domain.base import Frozen


class Account(Frozen):
    id: int
    name: str
    is_administrator: bool
    signed_in_at: datetime | None

"""Audits: chats drawn at random for a person to answer blind."""

from datetime import datetime

from core.domain.base import Frozen


class Draw(Frozen):
    """`has_failure` is the chat's stratum, and `chance` the chance that it had of being drawn."""

    dialog_number: int
    has_failure: bool
    chance: float
    done_at: datetime | None = None
    answered: bool = False


class Audit(Frozen):
    """`wordings` are fingerprints by criterion key. The draws are in the order of asking."""

    id: int
    judge: str
    wordings: dict[str, str]
    source_ids: tuple[int, ...]
    is_open: bool
    created_at: datetime
    draws: tuple[Draw, ...]

    @property
    def done(self) -> list[Draw]:
        return [draw for draw in self.draws if draw.done_at]

    @property
    def skipped(self) -> list[Draw]:
        return [draw for draw in self.done if not draw.answered]

    @property
    def next_draw(self) -> Draw | None:
        return next((draw for draw in self.draws if not draw.done_at), None)

    @property
    def answered_at(self) -> datetime | None:
        return max((d.done_at for d in self.draws if d.answered and d.done_at), default=None)

"""Requests to fill in results, and how far each has come."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum

from pydantic import Field

from core.domain.base import Frozen
from core.domain.filters import DialogFilter
from core.domain.sentences import StoredSentence
from core.domain.verdicts import Fault, Usage

# Picks a worker's share of a budget, given the most it may take and what others have reserved.
ChooseShare = Callable[[float, float], float]


class Sample(Frozen):
    """A `count` of dialogs or else a `share` of them. One seed always picks the same ones."""

    count: int | None = Field(default=None, ge=1)
    share: float = Field(default=1, gt=0, le=1)
    seed: int = Field(default=0, ge=0)
    critical_on_all: bool = False

    def size(self, total: int) -> int:
        return min(total, self.count or max(1, round(total * self.share)))


class RunOrigin(StrEnum):
    APP = "app"
    COMMAND = "command"
    SCHEDULE = "schedule"


class RunRequest(Frozen):
    """`judge` is any name that opens one. `criteria` are keys; None is all of them."""

    checklist_id: int
    judge: str
    dialogs: DialogFilter
    criteria: tuple[str, ...] | None = None
    sample: Sample | None = None
    budget: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    economy: bool = False
    fresh: bool = False
    mask: bool = True
    concurrency: int | None = Field(default=None, ge=1)
    origin: RunOrigin = RunOrigin.APP
    author: str | None = None


class RunState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    PAUSED = "paused"
    # Ended early, where nobody is at hand to resume it: a command or a scheduled run.
    STOPPED = "stopped"
    CANCELLED = "cancelled"
    DONE = "done"


ACTIVE = (RunState.WAITING, RunState.RUNNING)
UNFINISHED = (*ACTIVE, RunState.PAUSED)


class Halt(StrEnum):
    """Why a run is paused or stopped."""

    PERSON = "person"
    BUDGET = "budget"
    JUDGE = "judge"
    INTERRUPTED = "interrupted"
    UNEXPECTED = "unexpected"
    RESTORED = "restored"


class Run(Frozen):
    """`total`, `done` and `reused` count results. `judge` is the name they are kept under."""

    id: int
    request: RunRequest
    version: int
    judge: str
    state: RunState
    halt: Halt | None
    halt_detail: StoredSentence
    # Verdicts up to this id are too old for a run that asked for fresh ones.
    fresh_after: int
    dialogs: int
    total: int
    done: int
    reused: int
    faults: dict[Fault, int]
    usage: Usage
    # With the worst case of each request that is on its way or that got no reply.
    budget_used: float
    # When the provider takes requests again, if it has asked the run to wait.
    waiting_until: datetime | None
    created_at: datetime
    resumed_at: datetime | None
    # When the latest result came, or else when the judge was first asked.
    heard_at: datetime | None
    done_before_resuming: int
    ended_at: datetime | None

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def is_paused(self) -> bool:
        return self.state is RunState.PAUSED

    @property
    def errors(self) -> int:
        return sum(self.faults.values())

    @property
    def has_errors_to_retry(self) -> bool:
        """A question that the judge declines would be declined again."""
        return not all(fault.is_declined for fault in self.faults)

    @property
    def most_spent(self) -> float:
        return max(self.budget_used, self.usage.cost or 0)

    @property
    def share_done(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 1.0

    def waits_until(self, now: datetime) -> datetime | None:
        until = self.waiting_until
        return until if self.is_active and until and until > now else None

    def seconds_silent(self, now: datetime) -> float:
        """For how long no result has come, other than in a wait that the provider asked for."""
        if self.state is not RunState.RUNNING or self.heard_at is None:
            return 0
        return max(
            0, (now - max(self.heard_at, self.waiting_until or self.heard_at)).total_seconds()
        )

    def seconds_left(self, now: datetime) -> float | None:
        """At the pace since it was last started or resumed."""
        progress = self.done - self.done_before_resuming
        if self.state is not RunState.RUNNING or self.resumed_at is None or progress <= 0:
            return None
        seconds = max(0, (now - self.resumed_at).total_seconds())
        # The first few results are slow, since they wait for the judge to load.
        if progress < 10 and seconds < 30:
            return None
        return seconds * (self.total - self.done) / progress

"""One process's work on one run: the same in the app, in a worker and in a command."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from datetime import datetime
from uuid import uuid4

from core.domain.checklists import ChecklistVersion
from core.domain.runs import ChooseShare, Run
from core.domain.verdicts import Usage
from core.judges.protocol import Judge
from core.runs.pool import JudgingOptions, judge_all
from core.runs.questions import Answered, Job
from core.store import claims
from core.store.claims import Task
from core.store.dialogs import load_dialogs
from core.store.runs import add_usage, halt_run
from core.store.spending import take_share
from core.store.verdicts import Entry
from core.store.waits import save_waiting_until

# How long a process that is shutting down waits for replies that it has already paid for.
GRACE_SECONDS = 5
_ASK_STANDING_SECONDS = 0.3


def sit(
    presence: str,
    run: Run,
    version: ChecklistVersion,
    judge: Judge,
    *,
    closing: threading.Event | None = None,
    on_progress: Callable[[], object] = lambda: None,
) -> None:
    """Judges until no dialog is left to claim or the run halts. The run must have the turn."""
    request = run.request
    if run.waiting_until:
        # It is said again if it still holds: the key may be another by now.
        save_waiting_until(run.id, None)
    queue = _RunQueue(presence, run, version, judge, closing or threading.Event())
    options = JudgingOptions(
        request.economy,
        run.fresh_after,
        budgeted=request.budget is not None,
        longest_wait=math.inf,
        shares_waits=True,
    )

    async def work() -> None:
        async with aclosing(judge), asyncio.timeout(None) as deadline:

            def look_up() -> None:
                if closing and closing.is_set() and deadline.when() is None:
                    deadline.reschedule(asyncio.get_running_loop().time() + GRACE_SECONDS)
                on_progress()

            halt = await judge_all(judge, version.checklist, queue, options, look_up)
        if halt:
            halt_run(run.id, halt)

    with suppress(TimeoutError):
        asyncio.run(work())


class _RunQueue:
    def __init__(
        self,
        presence: str,
        run: Run,
        version: ChecklistVersion,
        judge: Judge,
        closing: threading.Event,
    ) -> None:
        self._presence, self._run, self._judge, self._closing = presence, run, judge, closing
        self._ids = version.criterion_ids
        self._criteria = {self._ids[one.key]: one for one in version.checklist.criteria}
        self._tasks: dict[int, Task] = {}
        self._share_holder = uuid4().hex
        self._is_wanted = claims.standing_of(presence, run.id).goes_on
        self._heard_at = time.monotonic()

    @property
    def goes_on(self) -> bool:
        return self._is_wanted and not self._closing.is_set()

    def take_share(self, spent: float, choose: ChooseShare) -> None:
        take_share(self._run.id, self._share_holder, self._run.request.budget or 0, spent, choose)

    def add_usage(self, usage: Usage) -> None:
        add_usage(self._run.id, usage)

    def say_waiting(self, until: datetime) -> None:
        save_waiting_until(self._run.id, until)

    def take(self, count: int) -> Sequence[Job]:
        jobs: list[Job] = []
        while not jobs and (tasks := claims.claim_tasks(self._presence, self._run.id, count)):
            self._tasks |= tasks
            for dialog in load_dialogs(tasks):
                ids = tasks[dialog.number].criteria
                if criteria := [one for number, one in self._criteria.items() if number in ids]:
                    jobs.append(Job(dialog.number, dialog, criteria))
            self._drop_deleted(tasks, {job.place for job in jobs})
        return jobs

    def keep(self, answers: Sequence[Answered]) -> None:
        entries, changed = [], {}
        for question, result in answers:
            number, criterion_id = question.job.place, self._ids[question.criterion.key]
            task = changed[number] = self._tasks[number]
            task.criteria.discard(criterion_id)
            if result.fault:
                task.failed.add(criterion_id)
            entries.append(question.entry(result, criterion_id))
        if entries:
            self._save(entries, changed)
        elif time.monotonic() - self._heard_at > _ASK_STANDING_SECONDS:
            self._hear(claims.standing_of(self._presence, self._run.id))

    def _drop_deleted(self, tasks: dict[int, Task], found: set[int]) -> None:
        """Dialogs and criteria may have been deleted since the run was planned."""
        changed, dropped = {}, 0
        for number, task in tasks.items():
            gone = task.criteria - (self._criteria.keys() if number in found else set())
            if gone or not task.criteria:
                task.criteria -= gone
                changed[number], dropped = task, dropped + len(gone)
        if changed:
            self._save([], changed, dropped)

    def _save(self, entries: Sequence[Entry], changed: dict[int, Task], dropped: int = 0) -> None:
        judge = (self._judge.name, self._judge.prompt_version)
        self._hear(
            claims.save_progress(self._presence, self._run.id, *judge, entries, changed, dropped)
        )
        for number, task in changed.items():
            if not task.criteria:
                del self._tasks[number]

    def _hear(self, standing: claims.Standing) -> None:
        # Once told to stop it stays so: a resumed run may come with another budget or key.
        self._is_wanted = self._is_wanted and standing.goes_on
        self._heard_at = time.monotonic()

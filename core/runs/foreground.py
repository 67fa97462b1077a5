"""A run that a command carries out itself, with no queue."""

import threading
import time
from collections.abc import Callable

from core.domain.base import RefusedError
from core.domain.runs import Halt, Run
from core.runs.chunks import LARGEST_CHUNK, POLL_SECONDS, RunWork
from core.runs.control import create_run
from core.runs.heartbeat import heartbeat, live_workers
from core.runs.plans import Plan
from core.store.runs import halt_run, load_run
from core.translations import _


def run_now(plan: Plan, on_progress: Callable[[Run], object] = lambda run: None) -> Run:
    """Waits for the judge's turn, then judges. Raises JudgeUnavailableError.

    The request's origin must be `COMMAND`, which keeps the background workers off it.
    """
    shown_at = 0.0

    def show() -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > POLL_SECONDS:
            shown_at = time.monotonic()
            on_progress(_reloaded(run))

    def add_chunk() -> None:
        if (start := next(starts, None)) is not None:
            work.add(range(start, start + LARGEST_CHUNK))

    # The run of a command that was killed ends first, so that this one can go on from it.
    live_workers()
    with heartbeat() as worker:
        run = create_run(plan, worker=worker)
        starts = iter(range(0, run.dialogs, LARGEST_CHUNK))
        work = RunWork(worker, run.id, threading.Event(), add_chunk)
        try:
            if work.wait_for_turn(show):
                work.judge_chunks(run, plan.matrix.version, plan.judge, show)
        except RefusedError as refusal:
            halt_run(run.id, Halt.JUDGE, str(refusal))
            raise
    on_progress(run := _reloaded(run))
    return run


def _reloaded(run: Run) -> Run:
    reloaded = load_run(run.id)
    if reloaded is None:
        raise RefusedError(_("This checklist has been deleted; choose another one."))
    return reloaded

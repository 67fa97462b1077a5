"""A run that a command carries out itself, with no queue."""

import time
from collections.abc import Callable

from core.domain.base import RefusedError
from core.domain.runs import Halt, Run
from core.runs.control import create_run
from core.runs.plans import Plan
from core.runs.presence import SITTING, living, present
from core.runs.sittings import sit
from core.store.claims import take_turn
from core.store.runs import halt_run, load_run
from core.translations import _

_LOOK_SECONDS = 0.25


def run_now(plan: Plan, on_progress: Callable[[Run], object] = lambda run: None) -> Run:
    """Waits for the judge's turn, then judges. Raises JudgeUnavailableError.

    The request's origin must be `COMMAND`, which keeps the background workers off it.
    """
    version, shown_at = plan.matrix.version, 0.0

    def show() -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > _LOOK_SECONDS:
            shown_at = time.monotonic()
            on_progress(_reloaded(run))

    living()
    with present(SITTING) as presence:
        run = create_run(plan, presence=presence)
        while run.is_active and not take_turn(presence, run.id, run.judge, version.number):
            on_progress(run := _reloaded(run))
            time.sleep(_LOOK_SECONDS)
            living()
        try:
            if run.is_active:
                sit(presence, run, version, plan.judge, on_progress=show)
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

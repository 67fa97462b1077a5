"""Runs on made-up dialogs, against the loopback provider."""

import time

from core.domain.filters import DialogFilter
from core.domain.runs import RunOrigin, RunRequest
from core.runs.foreground import run_now
from core.runs.plans import plan_run
from core.store.runs import load_run
from tests.support.stored import JUDGE, criterion, dialog, store_checklist, store_dialogs


def prepare(dialogs=4, criteria=("polite", "clear"), **checklist):
    store_dialogs([dialog(f"d{number}") for number in range(dialogs)])
    return store_checklist(*map(criterion, criteria), **checklist)


def request_for(version, **options):
    usual = {"checklist_id": version.checklist_id, "judge": JUDGE, "dialogs": DialogFilter()}
    return RunRequest(**usual | options)


def run_here(version, **options):
    return run_now(plan_run(request_for(version, origin=RunOrigin.COMMAND, **options)))


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.01)
    return found


def wait_for_end(run):
    """Until it is done, or halted."""
    wait_until(lambda: not load_run(run.id).is_active)
    return load_run(run.id)

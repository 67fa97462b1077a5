"""Runs on DBOS in this process, as in the app."""

from concurrent.futures import ThreadPoolExecutor

from core.domain.filters import DialogFilter
from core.domain.runs import Halt, RunOrigin, RunState
from core.rights import OWNER
from core.runs import control
from core.runs.background import background_runs
from core.runs.control import start_run
from core.runs.status import halt_cause
from core.store.checklists import delete_checklist
from core.store.runs import load_run
from core.store.uploads import undo_upload
from core.translations import using_language
from tests.support.runs import (
    PRICED_JUDGE,
    prepare,
    request_for,
    run_here,
    stored_verdicts,
    tallies,
    wait_for_end,
    wait_for_quiet,
    wait_until,
)
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs


def test_pausing_resuming_and_cancelling_lose_no_paid_verdict(provider, background):
    provider.latency = 0.05
    run = start_run(OWNER, request_for(version := prepare(200), concurrency=2))
    assert start_run(OWNER, run.request).id == run.id
    wait_until(lambda: load_run(run.id).done)
    control.pause_run(OWNER, run.id)
    wait_for_quiet()
    paused = load_run(run.id)
    assert (paused.state, paused.done) == (RunState.PAUSED, len(provider.requests))

    control.resume_run(OWNER, run.id, run.request.budget)
    wait_until(lambda: load_run(run.id).done > paused.done)
    control.cancel_run(OWNER, run.id)
    wait_for_quiet()
    assert load_run(run.id).state is RunState.CANCELLED
    assert sum(tally.counted for tally in tallies(version).values()) == len(provider.requests) < 400


def test_overlapping_runs_and_a_command_pay_for_each_verdict_once(provider, background):
    provider.latency = 0.03
    version = prepare(12)
    other = store_checklist(criterion("polite"), criterion("brief"), name="Other")
    runs = [
        start_run(
            OWNER, request_for(version, concurrency=2, dialogs=DialogFilter(numbers=range(9)))
        ),
        start_run(OWNER, request_for(other, concurrency=2)),
    ]
    wait_until(lambda: provider.requests)
    with ThreadPoolExecutor() as commands:
        runs += commands.map(lambda _: run_here(version, concurrency=2), range(2))
    assert {wait_for_end(run).state for run in runs} == {RunState.DONE}
    assert len(provider.requests) == 36
    assert set(stored_verdicts().values()) == {1}


def test_a_halted_run_says_why_in_the_readers_language_and_can_go_on(provider, background):
    provider.fault_for = lambda request: "wrong_key"
    version = prepare(20)
    run = wait_for_end(start_run(OWNER, request_for(version, judge=PRICED_JUDGE, budget=0.0005)))
    assert (run.state, run.halt, run.done) == (RunState.PAUSED, Halt.JUDGE, 0)
    assert "did not accept the key" in halt_cause(run)
    with using_language("ru"):
        assert "ключ" in halt_cause(run) and "127.0.0.1" in halt_cause(run)

    provider.fault_for = lambda request: "refusal" if "d7" in request.dialog else None
    control.resume_run(OWNER, run.id, run.request.budget)
    assert wait_for_end(run).halt is Halt.BUDGET
    control.resume_run(OWNER, run.id, 1)
    assert (wait_for_end(run).state, load_run(run.id).errors) == (RunState.DONE, 2)

    provider.fault_for, before = (lambda request: None), len(provider.requests)
    control.retry_errors(OWNER, run.id)
    run = wait_for_end(run)
    assert (run.state, run.done, run.errors) == (RunState.DONE, 40, 0)
    assert len(provider.requests) == before + 2

    unattended = {"origin": RunOrigin.SCHEDULE, "judge": PRICED_JUDGE, "budget": 0, "fresh": True}
    assert (
        wait_for_end(start_run(OWNER, request_for(version, **unattended))).state is RunState.STOPPED
    )


def test_a_run_goes_on_by_itself_after_the_app_is_closed_and_opened(provider):
    provider.latency = 0.2
    with background_runs():
        run = start_run(OWNER, request_for(prepare(20), concurrency=2, fresh=True))
        wait_until(lambda: provider.requests)
    assert load_run(run.id).is_active
    provider.latency = 0
    with background_runs():
        assert wait_for_end(run).done == len(provider.requests) == 40


def test_a_waiting_run_follows_what_was_edited_or_deleted_meanwhile(provider):
    version = prepare(3)
    store_dialogs([dialog("undone")])
    doomed = store_checklist(criterion("brief"), name="Doomed")
    gone, run = start_run(OWNER, request_for(doomed)), start_run(OWNER, request_for(version))
    undo_upload(2)
    delete_checklist(doomed.checklist_id)
    store_checklist(criterion("polite", question="Is it courteous?"))
    with background_runs():
        run = wait_for_end(run)
    assert (run.state, run.version, run.done, run.total) == (RunState.DONE, 2, 3, 3)
    assert [request.questions for request in provider.requests] == [["Is it courteous?"]] * 3
    assert load_run(gone.id) is None

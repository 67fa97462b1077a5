"""Several workers on one run."""

from collections import Counter

from core.domain.runs import RunState
from core.rights import OWNER
from core.runs.control import start_run
from core.runs.presence import living
from core.store import claims
from core.store.runs import load_run
from tests.support.runs import (
    prepare,
    request_for,
    running_worker,
    stored_verdicts,
    tallies,
    wait_for_end,
    wait_until,
)
from tests.support.stored import criterion, dialog, store_checklist, store_dialogs


def sit_elsewhere(name, run):
    """A worker on another machine, of which only the database knows."""
    claims.announce_presence(name, run.id)
    return claims.take_turn(name, run.id, run.judge, 1)


def test_two_workers_share_a_run_on_postgresql_and_killing_one_loses_nothing(postgres, provider):
    def keys():
        return {request.headers["authorization"] for request in provider.requests}

    provider.latency = 0.3
    version = prepare(60)
    with running_worker(OPENAI_API_KEY="first") as first, running_worker(OPENAI_API_KEY="second"):
        run = start_run(OWNER, request_for(version, concurrency=3))
        wait_until(lambda: len(keys()) == 2 and load_run(run.id).done > 6)
        first.kill()
        provider.latency = 0
        run = wait_for_end(run)
    assert (run.state, run.done, run.errors) == (RunState.DONE, 120, 0)
    assert [tally.counted for tally in tallies(version).values()] == [60, 60]
    assert list(stored_verdicts().values()) == [1] * 120
    assert len(provider.requests) <= 120 + 3


def test_a_run_resumes_by_itself_after_its_only_process_is_killed(provider):
    provider.latency = 0.1
    run = start_run(OWNER, request_for(prepare(30), concurrency=3, fresh=True))
    with running_worker():
        wait_until(lambda: load_run(run.id).done > 3)
    provider.latency = 0
    with running_worker() as restarted:
        assert wait_for_end(run).done == 60
        restarted.terminate()
        assert restarted.wait() == 0
    assert set(stored_verdicts().values()) == {1}
    assert max(Counter(request.digest for request in provider.requests).values()) <= 2
    assert len(provider.requests) <= 60 + 3


def test_a_silent_worker_loses_its_dialogs_and_is_told_to_stop(provider, monkeypatch):
    run = start_run(OWNER, request_for(prepare(3)))
    assert sit_elsewhere("far", run) and len(claims.claim_tasks("far", run.id, 5)) == 3
    assert living() and not claims.has_free_tasks(run.id)
    monkeypatch.setattr("core.runs.presence.DEAD_AFTER_SECONDS", 0)
    assert not living() and claims.has_free_tasks(run.id)
    assert not claims.claim_tasks("far", run.id, 5)
    assert not claims.save_progress("far", run.id, run.judge, "1", [], {}, dropped=6).goes_on
    assert (load_run(run.id).state, load_run(run.id).total) == (RunState.WAITING, 6)


def test_copies_of_a_dialog_go_to_one_worker(provider):
    store_dialogs([dialog("a", "Hi"), dialog("copy", "Hi"), dialog("b", "Bye")])
    run = start_run(OWNER, request_for(store_checklist(criterion("polite"))))
    assert sit_elsewhere("one", run) and sit_elsewhere("two", run)
    assert list(claims.claim_tasks("one", run.id, 1)) == [1]
    assert list(claims.claim_tasks("two", run.id, 5)) == [3]
    assert list(claims.claim_tasks("one", run.id, 5)) == [2]


def test_runs_of_one_judge_take_turns_and_other_judges_do_not_wait(provider):
    version = prepare(2)
    requests = [{}, {"economy": True}, {"judge": "openai:another"}]
    runs = [start_run(OWNER, request_for(version, **options)) for options in requests]
    assert [sit_elsewhere(f"far-{run.id}", run) for run in runs] == [True, False, True]

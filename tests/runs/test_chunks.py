"""A run is queued in chunks, whose borders neither the provider nor the reader should notice."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from core.domain.runs import RunState
from core.rights import OWNER
from core.runs.background import background_runs
from core.runs.control import resume_run, start_run
from core.store.database import sqlite_path
from core.store.runs import load_run
from tests.support.runs import prepare, request_for, wait_for_end, wait_until
from tests.support.stored import MONDAY, criterion, dialog, store_checklist, store_dialogs


def test_the_newest_dialogs_go_first_through_all_chunks(provider, background):
    store_dialogs([dialog(f"d{n:02}", started_at=MONDAY + timedelta(hours=n)) for n in range(50)])
    version = store_checklist(criterion("polite"))
    wait_for_end(start_run(OWNER, request_for(version, concurrency=1)))
    asked = [request.dialog for request in provider.requests]
    assert len(asked) == 50 and asked == sorted(asked, reverse=True)


def test_a_slow_reply_in_every_chunk_holds_up_no_other_dialog(provider, background):
    provider.fault_for = lambda request: "hang" if len(provider.requests) % 16 == 1 else None
    run = start_run(OWNER, request_for(prepare(40), concurrency=8))
    wait_until(lambda: load_run(run.id).done == 75)
    assert len(provider.requests) == 80
    # Drops the requests that hang, so that closing need not wait for them.
    provider.__exit__()


@pytest.mark.sqlite_only
def test_the_runs_that_release_1_left_unfinished_go_on_and_buy_nothing_again(provider):
    shutil.copy(Path(__file__).parents[1] / "releases/v1/chatcheck.db", sqlite_path())
    with closing(sqlite3.connect(sqlite_path())) as old:
        # As it was before its last three results: one held by a worker, one free, one failed.
        old.executescript("""
            UPDATE run SET state = 'paused', halt = 'person', ended_at = NULL, origin = 'app',
                request = replace(request, 'command', 'app'), done = 10, faults = '{"refused": 1}';
            INSERT INTO presence VALUES ('sitting-1', 1, 'openai:test-model', 0);
            INSERT INTO task (run_id, dialog_id, position, holder, criteria, failed)
            VALUES (1, 1, 0, 'sitting-1', '1', ''), (1, 2, 1, '', '1', ''),
                (1, 3, 2, 'failed', '', '1');
        """)
    with background_runs():
        resume_run(OWNER, 1, None)
        run = wait_for_end(load_run(1))
    assert (run.state, run.done, run.total, run.errors) == (RunState.DONE, 12, 12, 1)
    assert not provider.requests

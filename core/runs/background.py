"""Background runs on DBOS, in the app's process or a worker's.

The queue holds one workflow for each worker that a run can use. Each claims a few dialogs at a time
into one continuous pool, so there is no stall between chunks and a faster worker simply does more.
"""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from uuid import uuid4

from dbos import DBOS, DBOSConfig, SetEnqueueOptions, SetWorkflowID

from core.domain.base import RefusedError
from core.domain.runs import ACTIVE, Halt, Run, RunOrigin
from core.runs.control import work_arrived
from core.runs.plans import open_judge_for
from core.runs.presence import SITTING, WORKER, living, present
from core.runs.sittings import GRACE_SECONDS, sit
from core.settings.environment import data_folder, environment
from core.settings.privacy import create_private
from core.store import claims
from core.store.checklists import load_version
from core.store.claims import Presence
from core.store.database import database_url
from core.store.runs import halt_run, list_runs, load_run
from core.translations import _, using_language

_QUEUE = "runs"
# Pinned: DBOS leaves the unfinished workflows of any other version idle.
_WORKFLOW_VERSION = "1"
_DISPATCH_SECONDS = 1.0

_closing = threading.Event()
_sittings: set[threading.Event] = set()
_log = logging.getLogger(__name__)


@contextmanager
def background_runs(*, only_runs: bool = False) -> Iterator[None]:
    """Launches DBOS and serves runs, unfinished ones first, until the block ends.

    Modules with workflows of their own must be imported before; schedules are applied inside.
    A worker takes `only_runs`: other workflows need the files of the app's machine.
    """
    _closing.clear()
    with present(WORKER) as worker:
        DBOS(config=_configuration(worker))
        dispatcher = threading.Thread(target=_keep_dispatching, name="dispatcher", daemon=True)
        try:
            if only_runs:
                DBOS.listen_queues([_QUEUE])
            DBOS.launch()
            DBOS.register_queue(_QUEUE, partition_worker_concurrency=1, polling_interval_sec=0.25)
            dispatcher.start()
            yield
        finally:
            _closing.set()
            work_arrived.set()
            if dispatcher.is_alive():
                dispatcher.join()
            for ended in list(_sittings):
                ended.wait(2 * GRACE_SECONDS)
            DBOS.destroy()


@DBOS.workflow(name="work_on_run")
def _work_on_run(run_id: int) -> None:
    _sit_down(run_id)


@DBOS.step(name="sit_down")
def _sit_down(run_id: int) -> None:
    """May run twice, or for a run that is over: the store alone says what is left to do."""
    _sittings.add(ended := threading.Event())
    try:
        run = load_run(run_id)
        if run and run.is_active and not _closing.is_set():
            with present(SITTING, run_id) as presence, using_language("en"):
                _judge_or_halt(presence, run)
    finally:
        _sittings.discard(ended)
        ended.set()
        work_arrived.set()


def _judge_or_halt(presence: str, run: Run) -> None:
    try:
        # The latest version: an old wording must not overwrite the results of a newer one.
        version, judge = load_version(run.request.checklist_id), open_judge_for(run.request)
        if judge.name != run.judge:
            raise RefusedError(
                _("This connection now leads to another model; cancel the run and start a new one.")
            )
        if claims.take_turn(presence, run.id, run.judge, version.number):
            sit(presence, run, version, judge, closing=_closing)
    except RefusedError as refusal:
        halt_run(run.id, Halt.JUDGE, str(refusal))
    except Exception:
        _log.exception("Run %s failed", run.id)
        halt_run(run.id, Halt.UNEXPECTED)


def _keep_dispatching() -> None:
    while not _closing.is_set():
        work_arrived.clear()
        try:
            _dispatch()
        except Exception as error:
            _log.warning("Runs could not be handed out: %s", type(error).__name__)
        if not _closing.is_set():
            work_arrived.wait(_DISPATCH_SECONDS)


def _dispatch() -> None:
    """Recovers dead workers' workflows, and calls idle workers to each judge's next run."""
    workflows = DBOS.list_workflows(
        status=["ENQUEUED", "PENDING"], load_input=False, load_output=False
    )
    alive = living()
    workers = {presence.id for presence in alive if presence.id.startswith(WORKER)}
    busy = {w.executor_id for w in workflows if w.status == "PENDING" and w.executor_id}
    if dead := busy - workers:
        DBOS.recover_workflows(sorted(dead))
    for run in _next_runs(alive):
        prefix = f"run-{run.id}-"
        called = sum(workflow.workflow_id.startswith(prefix) for workflow in workflows)
        if called < len(workers) and (not called or claims.has_free_tasks(run.id)):
            for _worker in range(len(workers) - called):
                with (
                    SetWorkflowID(prefix + uuid4().hex),
                    SetEnqueueOptions(queue_partition_key=run.judge),
                ):
                    DBOS.enqueue_workflow(_QUEUE, _work_on_run, run.id)
            DBOS.wake_queue(_QUEUE)


def _next_runs(alive: list[Presence]) -> list[Run]:
    """For each judge, the run that has its turn or else the oldest that waits for it."""
    turns = {presence.judge: presence.run_id for presence in alive}
    oldest = {
        run.judge: run
        for run in list_runs(states=ACTIVE)
        if run.request.origin is not RunOrigin.COMMAND and turns.get(run.judge, run.id) == run.id
    }
    return list(oldest.values())


def _configuration(worker: str) -> DBOSConfig:
    if environment().database_url:
        url = database_url().render_as_string(hide_password=False)
    else:
        # DBOS writes defaults that an older SQLite cannot evaluate. The queue holds nothing that
        # the store does not, so a change of Python simply begins a new one.
        path = data_folder() / f"queue-{sqlite3.sqlite_version}.db"
        create_private(path)
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        url = f"sqlite:///{path}"
    return {
        "name": "chatcheck",
        "system_database_url": url,
        "application_version": _WORKFLOW_VERSION,
        "executor_id": worker,
        "log_level": "ERROR",
    }

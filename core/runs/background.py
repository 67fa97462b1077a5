"""Background runs on DBOS, in the app's process or a worker's.

One queue lets the runs of a judge go one at a time. The run in front puts its chunks of dialogs on
another, from which each worker takes the next as soon as its pool has room.
"""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from uuid import uuid4

from dbos import DBOS, DBOSConfig, SetEnqueueOptions, SetWorkflowID, error

from core.domain.base import RefusedError
from core.domain.runs import ACTIVE, Halt, RunOrigin
from core.runs.chunks import GRACE_SECONDS, POLL_SECONDS, Chunk, RunWork, split_into_chunks
from core.runs.control import work_arrived
from core.runs.heartbeat import heartbeat, live_workers
from core.runs.plans import open_judge_for
from core.settings.disk import disk_full_sentence, is_disk_full
from core.settings.environment import data_folder, environment
from core.settings.privacy import create_private
from core.store.checklists import load_version
from core.store.database import database_url
from core.store.runs import finish_run, halt_run, list_runs, load_run
from core.store.tasks import positions_left
from core.store.workers import end_turn
from core.translations import _, using_language

_RUNS, _CHUNKS = "runs", "chunks"
_WORK_ON_RUN, _BEGIN_CHUNK, _FINISH_CHUNK = "work_on_run", "begin_chunk", "finish_chunk"
_CHUNK_WORKFLOWS = [_BEGIN_CHUNK, _FINISH_CHUNK]
# Pinned: DBOS leaves the unfinished workflows of any other version idle.
_WORKFLOW_VERSION = "1"
_UNFINISHED = ["ENQUEUED", "PENDING"]
_RECOVER_EVERY_SECONDS = 1.0

_log = logging.getLogger(__name__)


class _ShuttingDown(BaseException):
    """DBOS records no outcome for it, so the workflow is left for another worker to recover."""


class _Worker:
    """This process. It judges each run in one thread, which all of the run's chunks feed."""

    def __init__(self, worker_id: str) -> None:
        self.id, self.closing = worker_id, threading.Event()
        self.threads: dict[int, threading.Thread] = {}
        self._work: dict[int, RunWork] = {}
        self._lock = threading.Lock()

    def add_chunk(self, run_id: int, positions: range) -> Chunk:
        with self._lock:
            self.stop_if_closing()
            if run_id not in self._work:
                self._work[run_id] = RunWork(self.id, run_id, self.closing, lambda: _wake(_CHUNKS))
                thread = threading.Thread(
                    target=self._judge, args=(run_id,), name="judging", daemon=True
                )
                self.threads[run_id] = thread
                thread.start()
            return self._work[run_id].add(positions)

    def stop_if_closing(self) -> None:
        if self.closing.is_set():
            raise _ShuttingDown

    def _judge(self, run_id: int) -> None:
        try:
            # This thread belongs to no browser tab, whose language it could ask for.
            with using_language("en"):
                _judge_or_halt(self._work[run_id], run_id)
        finally:
            try:
                end_turn(self.id, run_id)
            finally:
                with self._lock:
                    del self.threads[run_id]
                    self._work.pop(run_id).release_chunks()


_worker: _Worker


@contextmanager
def background_runs(*, only_runs: bool = False) -> Iterator[None]:
    """Launches DBOS and serves runs, unfinished ones first, until the block ends.

    Modules with workflows of their own must be imported before; schedules are applied inside.
    A worker takes `only_runs`: other workflows need the files of the app's machine.
    """
    global _worker
    with heartbeat() as worker_id:
        _worker = worker = _Worker(worker_id)
        DBOS(config=_configuration(worker_id))
        recovery = threading.Thread(target=_keep_recovering, args=(worker,), daemon=True)
        try:
            if only_runs:
                DBOS.listen_queues([_RUNS, _CHUNKS])
            DBOS.launch()
            DBOS.register_queue(_RUNS, partition_concurrency=1, polling_interval_sec=POLL_SECONDS)
            # The chunk that a pool is reading, and the next.
            DBOS.register_queue(
                _CHUNKS, partition_worker_concurrency=2, polling_interval_sec=POLL_SECONDS
            )
            recovery.start()
            yield
        finally:
            worker.closing.set()
            work_arrived.set()
            if recovery.is_alive():
                recovery.join()
            DBOS.destroy()
            for thread in list(worker.threads.values()):
                thread.join(2 * GRACE_SECONDS)


@DBOS.workflow(name=_WORK_ON_RUN, max_recovery_attempts=None)
def _work_on_run(run_id: int) -> None:
    while chunks := _chunks_left(run_id):
        for positions in chunks:
            with SetEnqueueOptions(queue_partition_key=str(run_id)):
                DBOS.enqueue_workflow(_CHUNKS, _begin_chunk, run_id, positions)
            _wake(_CHUNKS)


@DBOS.workflow(name=_BEGIN_CHUNK, max_recovery_attempts=None)
def _begin_chunk(run_id: int, positions: range) -> None:
    """The last replies are awaited off the queue, so that a slow one holds up no other chunk."""
    if not _feed_pool(run_id, positions, to_the_end=False):
        DBOS.start_workflow(_finish_chunk, run_id, positions)


@DBOS.workflow(name=_FINISH_CHUNK, max_recovery_attempts=None)
def _finish_chunk(run_id: int, positions: range) -> None:
    _feed_pool(run_id, positions, to_the_end=True)


@DBOS.step(name="feed_pool")
def _feed_pool(run_id: int, positions: range, *, to_the_end: bool) -> bool:
    """Whether the chunk is finished. It may run twice: the store says what is left to ask."""
    worker = _worker
    chunk = worker.add_chunk(run_id, positions)
    (chunk.all_judged if to_the_end else chunk.all_begun).wait()
    worker.stop_if_closing()
    return chunk.all_judged.is_set()


@DBOS.step(name="chunks_left")
def _chunks_left(run_id: int) -> list[range]:
    """Waits for the chunks that are queued. A pause, for one, leaves some of their dialogs open."""
    worker = _worker
    while _workflows_of(run_id, _CHUNK_WORKFLOWS, _UNFINISHED, limit=1):
        if not ((run := load_run(run_id)) and run.is_active):
            DBOS.cancel_workflows(_workflows_of(run_id, _CHUNK_WORKFLOWS, ["ENQUEUED"]))
        worker.closing.wait(POLL_SECONDS)
        worker.stop_if_closing()
    DBOS.delete_workflows(_workflows_of(run_id, _CHUNK_WORKFLOWS))
    finish_run(run_id)
    run = load_run(run_id)
    return split_into_chunks(run, positions_left(run_id)) if run and run.is_active else []


def _judge_or_halt(work: RunWork, run_id: int) -> None:
    try:
        if run := work.wait_for_turn():
            # The latest version: an old wording must not overwrite the results of a newer one.
            version, judge = load_version(run.request.checklist_id), open_judge_for(run.request)
            if judge.name != run.judge:
                raise RefusedError(
                    _(
                        "This connection now leads to another model; "
                        "cancel the run and start a new one."
                    )
                )
            work.judge_chunks(run, version, judge)
    except RefusedError as refusal:
        halt_run(run_id, Halt.JUDGE, str(refusal))
    except Exception as failure:
        if is_disk_full(failure):
            halt_run(run_id, Halt.JUDGE, disk_full_sentence())
        else:
            _log.exception("Run %s failed", run_id)
            halt_run(run_id, Halt.UNEXPECTED)


def _keep_recovering(worker: _Worker) -> None:
    while not worker.closing.is_set():
        work_arrived.clear()
        try:
            _recover_from_dead_workers()
            _queue_active_runs()
        except Exception as failure:
            _log.warning("The queue could not be checked: %s", type(failure).__name__)
        if not worker.closing.is_set():
            work_arrived.wait(_RECOVER_EVERY_SECONDS)


def _recover_from_dead_workers() -> None:
    pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
    if dead := {one.executor_id for one in pending if one.executor_id} - live_workers():
        DBOS.recover_workflows(sorted(dead))


def _queue_active_runs() -> None:
    """The store is the record of runs, and the queue follows it, whichever process wrote it."""
    for run in reversed(list_runs(states=ACTIVE)):
        is_queued = _workflows_of(run.id, [_WORK_ON_RUN], _UNFINISHED)
        if not is_queued and run.request.origin is not RunOrigin.COMMAND:
            with (
                suppress(error.DBOSQueueDeduplicatedError),
                SetWorkflowID(f"run-{run.id}-{uuid4().hex}"),
                SetEnqueueOptions(queue_partition_key=run.judge, deduplication_id=str(run.id)),
            ):
                DBOS.enqueue_workflow(_RUNS, _work_on_run, run.id)
                _wake(_RUNS)


def _workflows_of(
    run_id: int, names: list[str], status: list[str] | None = None, limit: int | None = None
) -> list[str]:
    found = DBOS.list_workflows(
        # A workflow's id begins with that of the workflow that started it.
        workflow_id_prefix=f"run-{run_id}-",
        name=names,
        status=status,
        limit=limit,
        load_input=False,
        load_output=False,
    )
    return [workflow.workflow_id for workflow in found]


def _wake(queue: str) -> None:
    # DBOS may have shut down while a pool awaits its last replies.
    with suppress(error.DBOSException):
        DBOS.wake_queue(queue)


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
        # Closing the app waits for this.
        "notification_listener_polling_interval_sec": 0.1,
    }

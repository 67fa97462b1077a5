"""Telling live workers from dead ones, which DBOS cannot do.

Each holds a lock on a file, which the system frees the moment the process dies, so on one machine
nobody waits for a dead predecessor. Other machines go by its heartbeat.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from core.settings.environment import data_folder
from core.settings.privacy import OWNER_ONLY_FILE, OWNER_ONLY_FOLDER
from core.settings.threads import alongside
from core.store import workers

HEARTBEAT_SECONDS = 3.0
DEAD_AFTER_SECONDS = 20

_log = logging.getLogger(__name__)


@contextmanager
def heartbeat() -> Iterator[str]:
    """Yields a worker's id, which counts as alive until the block ends or the process dies."""
    worker = f"worker-{uuid4().hex}"
    _lock_path(worker).parent.mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
    try:
        with FileLock(_lock_path(worker), mode=OWNER_ONLY_FILE, thread_local=False):
            workers.save_heartbeat(worker)
            with alongside(partial(_beat, worker), "heartbeat"):
                yield worker
    finally:
        _remove(worker)


def live_workers() -> set[str]:
    """The dead are removed on the way, which frees their turns."""
    silences = workers.seconds_silent()
    alive = {worker for worker, seconds in silences.items() if _is_alive(worker, seconds)}
    for worker in silences.keys() - alive:
        _remove(worker)
    return alive


def _is_alive(worker: str, seconds_silent: int) -> bool:
    if not _lock_path(worker).exists():
        return seconds_silent < DEAD_AFTER_SECONDS
    try:
        with FileLock(_lock_path(worker), mode=OWNER_ONLY_FILE, timeout=0):
            return False
    except Timeout:
        return True


def _beat(worker: str, ended: threading.Event) -> None:
    while not ended.wait(HEARTBEAT_SECONDS):
        try:
            workers.save_heartbeat(worker)
        except Exception as error:
            _log.warning("A heartbeat did not reach the database: %s", type(error).__name__)


def _lock_path(worker: str) -> Path:
    return data_folder() / "locks" / Path(f"{worker}.lock").name


def _remove(worker: str) -> None:
    workers.remove_worker(worker)
    # Windows refuses while any process has the file open.
    with suppress(OSError):
        _lock_path(worker).unlink()

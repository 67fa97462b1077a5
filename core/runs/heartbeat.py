"""Telling live workers from dead ones.

Each holds a lock on a file, which the system frees the moment the process dies, so on one machine
nobody waits for a dead predecessor. Other machines go by its heartbeat.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from core.settings.environment import data_folder
from core.settings.privacy import OWNER_ONLY_FILE, OWNER_ONLY_FOLDER
from core.store import claims
from core.store.claims import Presence

HEARTBEAT_SECONDS = 3.0
DEAD_AFTER_SECONDS = 20

WORKER, SITTING = "worker", "sitting"

_log = logging.getLogger(__name__)


@contextmanager
def present(kind: str, run_id: int | None = None) -> Iterator[str]:
    """Yields an id that counts as alive until the block ends or the process dies."""
    presence, ended = f"{kind}-{uuid4().hex}", threading.Event()
    path = _lock_path(presence)
    path.parent.mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
    heart = threading.Thread(target=_beat, args=(presence, ended), name="heartbeat", daemon=True)
    try:
        with FileLock(path, mode=OWNER_ONLY_FILE, thread_local=False):
            claims.announce_presence(presence, run_id)
            heart.start()
            try:
                yield presence
            finally:
                ended.set()
                heart.join()
                claims.end_presence(presence)
    finally:
        _remove(path)


def living() -> list[Presence]:
    """Those alive. What the dead ones held is freed on the way."""
    alive = []
    for presence in claims.list_presences():
        if _is_alive(presence):
            alive.append(presence)
        else:
            claims.end_presence(presence.id)
            _remove(_lock_path(presence.id))
    return alive


def _is_alive(presence: Presence) -> bool:
    path = _lock_path(presence.id)
    if not path.exists():
        return presence.silent_seconds < DEAD_AFTER_SECONDS
    try:
        with FileLock(path, mode=OWNER_ONLY_FILE, timeout=0):
            return False
    except Timeout:
        return True


def _beat(presence: str, ended: threading.Event) -> None:
    while not ended.wait(HEARTBEAT_SECONDS):
        try:
            # A worker that was cut off may come back; the dialogs it held have gone to others.
            if not claims.renew_presence(presence) and presence.startswith(WORKER):
                claims.announce_presence(presence, None)
        except Exception as error:
            _log.warning("A heartbeat did not reach the database: %s", type(error).__name__)


def _lock_path(presence: str) -> Path:
    return data_folder() / "locks" / Path(f"{presence}.lock").name


def _remove(path: Path) -> None:
    # Windows refuses while another process is looking at the file.
    with suppress(OSError):
        path.unlink()

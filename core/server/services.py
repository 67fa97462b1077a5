"""Starting background work, and starting it anew once a full disk has room again.

On a full disk DBOS cannot record that a workflow has failed, so it waits for it for ever, and a
worker cannot give up its turn. Starting anew recovers both, just as it does after a crash.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager

from core.settings.disk import full_disk_unlogged, lacks_room
from core.settings.threads import alongside
from core.store.database import watching_for_full_disk

Service = Callable[[], AbstractContextManager[object]]

LOOK_EVERY_SECONDS = 10.0

_log = logging.getLogger(__name__)


@contextmanager
def running(*services: Service) -> Iterator[None]:
    """In this order, until the block ends."""
    with watching_for_full_disk() as was_full, ExitStack() as started:
        with full_disk_unlogged():
            _start(services, started)

        def keep_running(ended: threading.Event) -> None:
            while not ended.wait(LOOK_EVERY_SECONDS):
                if was_full.is_set() and not lacks_room():
                    _start_anew(services, started, was_full)

        with alongside(keep_running, "services"):
            yield


def _start(services: Sequence[Service], started: ExitStack) -> None:
    for service in services:
        started.enter_context(service())


def _start_anew(services: Sequence[Service], started: ExitStack, was_full: threading.Event) -> None:
    try:
        started.close()
        was_full.clear()
        _start(services, started)
    except Exception as error:
        was_full.set()
        _log.warning("Background work will be started again later: %s", type(error).__name__)

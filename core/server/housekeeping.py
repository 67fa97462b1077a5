"""Applies the retention rule, with nobody watching, while the app runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from core.store.backups import expire_safety_copies
from core.store.erasure import finish_erasures
from core.store.retention import apply_retention

EVERY_SECONDS = 3600

_log = logging.getLogger(__name__)


@contextmanager
def housekeeping() -> Iterator[None]:
    """At once, and then every hour until the block ends."""
    ended = threading.Event()
    keeper = threading.Thread(target=_keep_house, args=(ended,), name="housekeeping", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        ended.set()
        keeper.join()


def _keep_house(ended: threading.Event) -> None:
    while True:
        for chore in (expire_safety_copies, apply_retention, finish_erasures):
            try:
                chore()
            except Exception:
                _log.exception("%s failed, and will be tried again in an hour", chore.__name__)
        if ended.wait(EVERY_SECONDS):
            return

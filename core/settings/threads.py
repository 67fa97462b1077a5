"""Work that goes on beside a block of code, for as long as the block lasts."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def alongside(
    work: Callable[[threading.Event], object], name: str, *, longest_wait: float | None = None
) -> Iterator[None]:
    """`work` is given an event that is set when the block ends, and is then waited for."""
    ended = threading.Event()
    thread = threading.Thread(target=work, args=(ended,), name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(longest_wait)

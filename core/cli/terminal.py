"""Sentences and progress for the person at the terminal. They go to stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Called with how much is done and how much there is.
Progress = Callable[[int, int], None]

_LOG_EVERY_SECONDS = 10


def say(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr)


def printable(text: str) -> str:
    """Names come from files, and a control character in one could drive the terminal."""
    return "".join(c if c.isprintable() or c == "\xa0" else " " for c in text)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines(title)
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _progress_lines(title: str) -> Progress:
    said_at = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal said_at
        if time.monotonic() - said_at > _LOG_EVERY_SECONDS:
            said_at = time.monotonic()
            say(f"{title}: {done}/{total}")

    return show

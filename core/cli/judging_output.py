"""What `judge` and `gate` print. Only the outcome goes to stdout; the rest goes to stderr."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from core.analysis.figures import Tally
from core.domain.checklists import Criterion
from core.domain.connections import BUILTIN
from core.domain.verdicts import Fault, Outcome, Verdict
from core.judges.protocol import Judge
from core.runs.plans import Plan
from core.runs.status import plan_sentence, wait_sentence
from core.translations import _, formats
from core.translations.vocabulary import fault_cause, outcome_name

# Called with how much is done and how much there is.
Progress = Callable[[int, int], None]

_LOG_EVERY_SECONDS = 10


def say(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr)


def say_waiting(until: datetime) -> None:
    say(wait_sentence(until))


def printable(text: str) -> str:
    """Names come from files, and a control character in one could drive the terminal."""
    return "".join(c if c.isprintable() or c == "\xa0" else " " for c in text)


def verdict_as_json(
    dialog_id: str | None,
    criterion: Criterion,
    outcome: Outcome,
    verdict: Verdict | None,
    fault: Fault | None = None,
) -> dict[str, Any]:
    """`verdict` is as stored. Without one, the reason is the cause."""
    return {
        "dialog_id": dialog_id,
        "criterion": criterion.key,
        "outcome": outcome,
        "reason": verdict.reason if verdict else fault_cause(fault),
        "quote": verdict.quote.text if verdict and verdict.quote else None,
        "probability": verdict.as_worded(criterion).probability if verdict else None,
    }


def print_json(
    verdicts: Iterable[dict[str, Any]], tallies: Mapping[str, Tally], **more: object
) -> None:
    """A verdict at a time, so that memory does not grow with the run."""
    sys.stdout.write('{"verdicts": [')
    for number, verdict in enumerate(verdicts):
        sys.stdout.write((",\n" if number else "\n") + json.dumps(verdict, ensure_ascii=False))
    criteria = [
        {"key": key, **vars(tally), "pass_rate": tally.pass_rate} for key, tally in tallies.items()
    ]
    print("\n], " + json.dumps({"criteria": criteria, **more}, ensure_ascii=False)[1:])


def print_table(tallies: Mapping[str, Tally]) -> None:
    rows = [[_("Criterion"), _("Pass rate"), *map(outcome_name, Outcome)]]
    for key, tally in tallies.items():
        counts = (tally.passed, tally.failed, tally.not_applicable, tally.not_judged)
        rows.append(
            [printable(key), formats.percent(tally.pass_rate), *map(formats.number, counts)]
        )
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *figures in rows:
        print(name.ljust(first), *map(str.rjust, figures, widths), sep="  ")


def print_estimate(plan: Plan, as_json: bool) -> None:
    figures = {"needed": plan.needed, "reused": plan.reused, "seconds": plan.seconds}
    estimate = figures | plan.forecast.usage.model_dump()
    print(json.dumps({"estimate": estimate}) if as_json else plan_sentence(plan))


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


def ensure_downloaded(judge: Judge) -> None:
    if judge.name != BUILTIN:
        return
    from core.judges.builtin.download import DOWNLOAD_MEGABYTES, download, is_downloaded

    if not is_downloaded():
        title = _("Downloading the built-in judge ({size} MB)").format(size=DOWNLOAD_MEGABYTES)
        with progress_bar(title) as show:
            download(lambda done, total: show(done // 10**6, total // 10**6))


def _progress_lines(title: str) -> Progress:
    said_at = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal said_at
        if time.monotonic() - said_at > _LOG_EVERY_SECONDS:
            said_at = time.monotonic()
            say(f"{title}: {done}/{total}")

    return show

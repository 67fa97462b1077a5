"""One round of a monitor: collect, judge, raise alerts. Running it twice does no harm."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import numpy as np

from core.analysis.matrix import Matrix
from core.domain.base import RefusedError
from core.domain.dialogs import Source
from core.domain.filters import DialogFilter
from core.domain.monitoring import AlertKind, Feed, FileState, Finding, Monitor
from core.domain.runs import Run
from core.feeds.inbox import take_files, trouble_with_files
from core.feeds.langfuse.client import Langfuse, WaitAskedError, saved_keys
from core.feeds.langfuse.scores import changed_scores, push_scores
from core.feeds.langfuse.traces import pull_traces
from core.judges.connections import open_judge
from core.monitoring.alerts.results import review_results
from core.monitoring.alerts.sending import send_new_alerts
from core.monitoring.judging import judge_recent, list_missed, trouble_with
from core.results.loader import load_matrix
from core.rights import OWNER
from core.store import monitors
from core.store.alerts import note_findings
from core.store.checklists import load_version
from core.store.preferences import time_zone
from core.store.runs import load_run
from core.store.sources import list_sources
from core.translations import _, formats, using_language

# How long a dialog that has arrived stays in line to be judged.
RECENT = timedelta(days=7)
# Ticks come a minute apart, and one that is a moment early must still count.
_EARLY = timedelta(seconds=30)
_LOOK_AT_RUN_SECONDS = 0.25
_REVIEW_EVERY_SECONDS = 60

_log = logging.getLogger(__name__)


def is_due(monitor: Monitor, now: datetime) -> bool:
    if monitor.paused or monitor.is_asked_for or monitor.checked_at is None:
        return monitor.is_asked_for
    if now - monitor.checked_at >= timedelta(minutes=monitor.plan.every_minutes) - _EARLY:
        return True
    return any(file.state is FileState.WAITING for file in monitors.inbox_files(monitor.id))


def do_round(
    monitor_id: int,
    closing: threading.Event,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
) -> None:
    """Blocks until the run that it starts is over. If `closing` is set first, it stays due."""
    began = clock()
    monitor = monitors.load_monitor(monitor_id)
    if monitor is None or monitor.paused:
        return
    with using_language(monitor.plan.language):
        _collect(monitor, began)
        recent = monitors.arrivals(monitor.source_id or 0, max(monitor.created_at, began - RECENT))
        # Missed dialogs that a person has had judged since may hold critical failures too.
        _judge(monitor, recent, recent + monitors.missed_dialogs(monitor.id), closing, clock)
        if closing.is_set():
            return
        _report_missed(monitor, recent, began)
        send_new_alerts(clock())
        with _watched(monitor, clock, AlertKind.SCORES_NOT_SENT):
            _send_scores(monitor, recent, clock())
        send_new_alerts(clock())
    monitors.note_checked(monitor_id, began)


def _collect(monitor: Monitor, now: datetime) -> None:
    kinds = [AlertKind.NOT_COLLECTING, AlertKind.UNREADABLE_FILE, AlertKind.SILENCE]
    kinds += [AlertKind.UNREAD_SHEETS, AlertKind.UNREAD_ROWS]
    with _watched(monitor, lambda: now, *kinds) as found:
        source = _source_of(monitor)
        if monitor.plan.feed is Feed.LANGFUSE:
            with _langfuse_of(monitor, now) as langfuse:
                pull_traces(langfuse, monitor, source.name, now)
        if monitor.plan.feed is Feed.INBOX:
            take_files(monitor, source.name, now)
            found += trouble_with_files(monitor, now)
        arrived = max(monitors.last_arrival(source.id) or monitor.created_at, monitor.created_at)
        if (days := (now - arrived).days) >= (monitor.plan.silence_days or float("inf")):
            found.append(Finding(kind=AlertKind.SILENCE, count=days))


def _judge(
    monitor: Monitor,
    recent: list[int],
    watched: list[int],
    closing: threading.Event,
    clock: Callable[[], datetime],
) -> None:
    with _watched(monitor, clock, AlertKind.NOT_JUDGING, AlertKind.BUDGET_SPENT) as found:
        run: Run | None = judge_recent(monitor, recent, clock())
        reviewed_at = time.monotonic()
        while run and run.is_active and not closing.wait(_LOOK_AT_RUN_SECONDS):
            run = load_run(run.id)
            # A critical failure must not wait for the end of a long run.
            if time.monotonic() - reviewed_at > _REVIEW_EVERY_SECONDS:
                review_results(monitor.id, _matrix_of(monitor), watched, clock())
                send_new_alerts(clock())
                reviewed_at = time.monotonic()
        found += trouble_with(run)
        review_results(monitor.id, _matrix_of(monitor), watched, clock())


def _report_missed(monitor: Monitor, recent: list[int], now: datetime) -> None:
    # With no checklist or judge nothing can be counted, and judging has said so already.
    with suppress(RefusedError):
        count = len(list_missed(monitor, recent, now - RECENT))
        found = [Finding(kind=AlertKind.MISSED_DIALOGS, count=count)] if count else []
        note_findings(monitor.id, [AlertKind.MISSED_DIALOGS], found, now)


def _send_scores(monitor: Monitor, recent: list[int], now: datetime) -> None:
    plan = monitor.plan
    if plan.feed is Feed.LANGFUSE and plan.sends_scores and monitor.checklist_id:
        matrix = _matrix_of(monitor)
        own = monitors.arrivals(monitor.source_id or 0, monitor.created_at)
        matrix = matrix[np.isin(matrix.dialogs.numbers, own)]
        if changes := changed_scores(monitor, matrix, set(recent)):
            with _langfuse_of(monitor, now) as langfuse:
                push_scores(langfuse, monitor, matrix, changes)


@contextmanager
def _watched(
    monitor: Monitor, clock: Callable[[], datetime], *kinds: AlertKind
) -> Iterator[list[Finding]]:
    """What the block finds, or its own failure as the first kind, is all that is wrong of these."""
    found: list[Finding] = []
    try:
        yield found
    except RefusedError as refusal:
        found.append(Finding(kind=kinds[0], cause=str(refusal)))
    except Exception:
        _log.exception("Monitor %s failed", monitor.id)
        cause = _("Something went wrong; the details are in the app's log.")
        found.append(Finding(kind=kinds[0], cause=cause))
    note_findings(monitor.id, kinds, found, clock())


def _source_of(monitor: Monitor) -> Source:
    source = next((one for one in list_sources() if one.id == monitor.source_id), None)
    if source is None:
        raise RefusedError(_("The monitor's source has been deleted; choose another one."))
    return source


def _matrix_of(monitor: Monitor) -> Matrix:
    version, judge = load_version(monitor.checklist_id or 0), open_judge(monitor.plan.judge)
    return load_matrix(
        OWNER, version, judge.name, DialogFilter(source_ids=(monitor.source_id or 0,))
    )


@contextmanager
def _langfuse_of(monitor: Monitor, now: datetime) -> Iterator[Langfuse]:
    """A long wait that Langfuse asks for holds for later rounds too, and over a restart."""
    until = (monitors.load_monitor(monitor.id) or monitor).langfuse_waits_until
    if until and now < until:
        raise _waiting(until)
    keys = saved_keys(monitor.id, monitor.plan.langfuse_address)
    if keys is None:
        raise RefusedError(_("No Langfuse keys are saved here; edit the monitor to enter them."))
    began = time.monotonic()
    try:
        with Langfuse(monitor.plan.langfuse_address, keys) as langfuse:
            yield langfuse
    except WaitAskedError as asked:
        until = now + timedelta(seconds=time.monotonic() - began + asked.seconds)
        monitors.note_langfuse_wait(monitor.id, until)
        raise _waiting(until) from None


def _waiting(until: datetime) -> RefusedError:
    return RefusedError(
        _("Langfuse has asked for a pause until {when}; the monitor goes on after that.").format(
            when=formats.moment(until, time_zone())
        )
    )

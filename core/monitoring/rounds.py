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
from core.domain.filters import DialogFilter
from core.domain.monitoring import AlertKind, Monitor, MonitorProblem
from core.domain.runs import Run
from core.feeds.inbox import is_awaited
from core.feeds.registry import feed_of
from core.insights.topics.finding import sort_new_dialogs
from core.judges.connections import open_judge
from core.judges.no_judge import NO_JUDGE
from core.monitoring.alerts.results import review_results
from core.monitoring.alerts.sending import send_new_alerts
from core.monitoring.judging import judge_in_use, judge_recent, list_missed, problems_of_run
from core.results.loader import load_matrix
from core.rights import OWNER
from core.settings.disk import disk_full_sentence, is_disk_full
from core.store import monitors
from core.store.alerts import note_problems
from core.store.checklists import load_version
from core.store.monitor_spending import note_spend
from core.store.runs import load_run
from core.store.sources import list_sources
from core.translations import _, using_language

# How long a dialog that has arrived stays in line to be judged.
RECENT = timedelta(days=7)
# Ticks come a minute apart, and one that is a moment early must still count.
_EARLY = timedelta(seconds=30)
LOOK_AT_RUN_SECONDS = 0.25
_REVIEW_EVERY_SECONDS = 60
_UNREAD = (
    AlertKind.UNREADABLE_FILE,
    AlertKind.HELD_FILE,
    AlertKind.UNREAD_SHEETS,
    AlertKind.UNREAD_ROWS,
    AlertKind.UNREAD_TRACES,
    AlertKind.UNREAD_CHATS,
)

_log = logging.getLogger(__name__)


def is_due(monitor: Monitor, now: datetime) -> bool:
    if monitor.paused or monitor.is_asked_for or monitor.checked_at is None:
        return monitor.is_asked_for
    if now - monitor.checked_at >= timedelta(minutes=monitor.plan.every_minutes) - _EARLY:
        return True
    return any(is_awaited(file, now) for file in monitors.inbox_files(monitor.id))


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
        _collect(monitor, began, closing)
        recent = monitors.arrivals(monitor.source_id or 0, max(monitor.created_at, began - RECENT))
        going_on = feed_of(monitor.plan).still_going_on(recent, clock())
        settled = [number for number in recent if number not in going_on]
        # Missed dialogs that a person has had judged since may hold critical failures too.
        _judge(monitor, settled, settled + monitors.missed_dialogs(monitor.id), closing, clock)
        if closing.is_set():
            return
        _report_missed(monitor, recent, began)
        send_new_alerts(clock())
        _send_results(monitor, recent, clock)
        send_new_alerts(clock())
    monitors.change_monitor(monitor_id, checked_at=began)


def _collect(monitor: Monitor, now: datetime, closing: threading.Event) -> None:
    with _alerting(monitor, lambda: now, AlertKind.NOT_COLLECTING) as found:
        source = next((one for one in list_sources() if one.id == monitor.source_id), None)
        if source is None:
            raise RefusedError(_("The monitor's source has been deleted; choose another one."))
        found += feed_of(monitor.plan).collect(monitor, source.name, now, closing)
        arrived = max(monitors.last_arrival(source.id) or monitor.created_at, monitor.created_at)
        if (days := (now - arrived).days) >= (monitor.plan.silence_days or float("inf")):
            found.append(MonitorProblem(kind=AlertKind.SILENCE, count=days))
        # Only now: a folder that cannot be read has not shown that these are over.
        note_problems(monitor.id, (*_UNREAD, AlertKind.SILENCE), found, now)


def _judge(
    monitor: Monitor,
    recent: list[int],
    watched: list[int],
    closing: threading.Event,
    clock: Callable[[], datetime],
) -> None:
    with _alerting(monitor, clock, AlertKind.NOT_JUDGING, AlertKind.BUDGET_SPENT) as found:
        # A criterion may be for one topic only, and new dialogs have none yet.
        criteria = load_version(monitor.checklist_id or 0).checklist.criteria
        if any(criterion.fields_read for criterion in criteria):
            sort_new_dialogs(monitor.source_id or 0)
        run: Run | None = judge_recent(monitor, recent, clock())
        reviewed_at = time.monotonic()
        while run and run.is_active and not closing.wait(LOOK_AT_RUN_SECONDS):
            run = load_run(run.id)
            # A critical failure must not wait for the end of a long run.
            if time.monotonic() - reviewed_at > _REVIEW_EVERY_SECONDS:
                review_results(monitor, _matrix_of(monitor), watched, clock())
                send_new_alerts(clock())
                reviewed_at = time.monotonic()
        note_spend(monitor.id)
        found += problems_of_run(run)
        review_results(monitor, matrix := _matrix_of(monitor), watched, clock())
        if matrix.judge == NO_JUDGE and matrix.version.checklist.needs_judge:
            raise RefusedError(
                _("The checklist has gained questions for a judge; edit the monitor to choose one.")
            )


def _report_missed(monitor: Monitor, recent: list[int], now: datetime) -> None:
    # A missing checklist or judge has raised its alert already, in `_judge`.
    with suppress(RefusedError):
        count = len(list_missed(monitor, recent, now - RECENT))
        found = [MonitorProblem(kind=AlertKind.MISSED_DIALOGS, count=count)] if count else []
        note_problems(monitor.id, [AlertKind.MISSED_DIALOGS], found, now)


def _send_results(monitor: Monitor, recent: list[int], clock: Callable[[], datetime]) -> None:
    with _alerting(monitor, clock, AlertKind.SCORES_NOT_SENT):
        feed = feed_of(monitor.plan)
        if feed.wants_results() and monitor.checklist_id:
            matrix = _matrix_of(monitor)
            arrived = monitors.arrivals(monitor.source_id or 0, monitor.created_at)
            own = matrix[np.isin(matrix.dialogs.numbers, arrived)]
            feed.send_results(monitor, own, set(recent), clock())


@contextmanager
def _alerting(
    monitor: Monitor, clock: Callable[[], datetime], on_failure: AlertKind, *others: AlertKind
) -> Iterator[list[MonitorProblem]]:
    """Raises an alert for each problem that the block adds to the list, and one if it fails.

    Open alerts of the given kinds that it does not find again are closed.
    """
    found: list[MonitorProblem] = []
    try:
        yield found
    except RefusedError as refusal:
        found.append(MonitorProblem(kind=on_failure, cause=str(refusal)))
    except Exception as error:
        _log.exception("Monitor %s failed", monitor.id)
        unexpected = _("Something went wrong; the details are in the app's log.")
        cause = disk_full_sentence() if is_disk_full(error) else unexpected
        found.append(MonitorProblem(kind=on_failure, cause=cause))
    note_problems(monitor.id, (on_failure, *others), found, clock())


def _matrix_of(monitor: Monitor) -> Matrix:
    version, judge = load_version(monitor.checklist_id or 0), judge_in_use(monitor)
    name = judge if judge == NO_JUDGE else open_judge(judge).name
    return load_matrix(OWNER, version, name, DialogFilter(source_ids=(monitor.source_id or 0,)))

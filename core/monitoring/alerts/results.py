"""What a monitor's results say is wrong."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from core.analysis.matrix import Kind, Matrix, Measure, measures_of
from core.analysis.periods import day_of, usual_step
from core.analysis.rates import Rate
from core.analysis.trends import dated_only
from core.domain.arrays import start_of_day
from core.domain.monitoring import AlertKind, MonitorProblem
from core.results.corrections import OPEN, to_do_list
from core.results.trends import overview_of
from core.store import alerts
from core.store.preferences import time_zone

TARGET_DAYS = 7
# With fewer dialogs, a rate alerts only when chance cannot explain its miss of the target.
ENOUGH_DIALOGS = 20


def review_results(monitor_id: int, matrix: Matrix, recent: Sequence[int], now: datetime) -> None:
    """Opens and closes alerts. Rates cover the source; critical failures, the `recent` dialogs."""
    _review_critical_failures(monitor_id, matrix, recent, now)
    # One dialog with a mistyped year must not become the latest period for ever.
    past = matrix[matrix.dialogs.started_at <= (now + timedelta(days=1)).timestamp()]
    judged = past[~np.isnan(past.scores)]
    found = [*_below_target(judged), *_drops(judged)] if len(judged) else []
    alerts.note_problems(monitor_id, (AlertKind.BELOW_TARGET, AlertKind.DROP), found, now)


def _review_critical_failures(
    monitor_id: int, matrix: Matrix, recent: Sequence[int], now: datetime
) -> None:
    to_do = to_do_list(matrix).having(*OPEN)
    failing = {
        criterion.key: set(matrix.dialogs.numbers[to_do.rows[to_do.columns == column]].tolist())
        for column, criterion in enumerate(matrix.criteria)
    }
    for alert in alerts.ongoing_alerts(monitor_id):
        still_failing = failing.get(alert.problem.criterion, set())
        is_critical = alert.problem.kind is AlertKind.CRITICAL_FAILURE
        if is_critical and still_failing.isdisjoint(alerts.dialogs_of_alert(alert.id)):
            alerts.close_alert(alert.id, now)
    for criterion in matrix.criteria:
        if numbers := failing[criterion.key].intersection(recent):
            problem = MonitorProblem(
                kind=AlertKind.CRITICAL_FAILURE,
                criterion=criterion.key,
                criterion_name=criterion.short_name,
                judge=matrix.judge,
            )
            alerts.note_critical_failures(monitor_id, problem, numbers, now)


def _below_target(matrix: Matrix) -> list[MonitorProblem]:
    zone = time_zone()
    since = day_of(matrix.dialogs.started_at.max(), zone) - timedelta(days=TARGET_DAYS - 1)
    latest = matrix[matrix.dialogs.started_at >= start_of_day(since, zone)]
    # A link with a period would hide the undated dialogs, which count from when they arrived.
    linked = None if latest.dialogs.undated_count else since
    found = []
    for measure in measures_of(matrix.version.checklist):
        rate = Rate.of_scores(measure.values(latest))
        if measure.target is None or rate.value is None:
            continue
        at_best = rate.value if rate.count >= ENOUGH_DIALOGS else rate.interval.high
        if round(at_best, 9) < measure.target:
            problem = _problem(AlertKind.BELOW_TARGET, measure, rate, matrix)
            found.append(problem.model_copy(update={"expected": measure.target, "since": linked}))
    return found


def _drops(matrix: Matrix) -> list[MonitorProblem]:
    dated = dated_only(matrix)
    overview = overview_of(dated, usual_step(dated.dialogs.started_at)) if len(dated) else None
    return [
        _problem(AlertKind.DROP, measure, point.against_earlier.after, matrix).model_copy(
            update={"expected": point.against_earlier.before.value, "since": point.period.first}
        )
        for measure, point in (overview.drops if overview else [])
        if measure.kind is not Kind.GROUP
    ]


def _problem(kind: AlertKind, measure: Measure, rate: Rate, matrix: Matrix) -> MonitorProblem:
    return MonitorProblem(
        kind=kind,
        criterion=measure.key,
        criterion_name=measure.name if measure.criterion else "",
        rate=rate.value,
        count=rate.count,
        judge=matrix.judge,
    )

"""Alerts: one row for each incident, however many rounds of monitoring see it."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from sqlalchemy import update
from sqlmodel import Session, col, select

from core.domain.monitoring import Alert, AlertKind, Finding
from core.store.database import in_batches, put, reading, writing
from core.store.tables.dialogs import DialogRow
from core.store.tables.monitoring import AlertDialogRow, AlertRow, MonitorRow

# Trouble that returns sooner is the same incident, so a rate hovering at its target alerts once.
SAME_INCIDENT = timedelta(hours=24)


def current_alerts() -> list[Alert]:
    """Neither over nor dismissed; oldest first."""
    query = select(AlertRow).where(col(AlertRow.closed_at).is_(None), ~col(AlertRow.dismissed))
    with reading() as session:
        return [as_alert(row) for row in session.exec(query.order_by("id"))]


def latest_alerts(limit: int = 200) -> list[Alert]:
    """Of every state; newest first."""
    query = select(AlertRow).order_by(col(AlertRow.id).desc()).limit(limit)
    with reading() as session:
        return [as_alert(row) for row in session.exec(query)]


def ongoing_alerts(monitor_id: int) -> list[Alert]:
    """Dismissed or not."""
    with reading() as session:
        return [as_alert(row) for row in _ongoing(session, monitor_id)]


def dismiss_alert(alert_id: int) -> None:
    with writing() as session:
        session.exec(update(AlertRow).where(col(AlertRow.id) == alert_id).values(dismissed=True))


def note_findings(
    monitor_id: int, kinds: Collection[AlertKind], findings: Sequence[Finding], now: datetime
) -> None:
    """`findings` is all that is wrong among `kinds`; their other incidents are over."""
    with writing() as session:
        if not _take_turn(session, monitor_id):
            return
        found = {(finding.kind.value, finding.criterion) for finding in findings}
        for ongoing in _ongoing(session, monitor_id):
            if ongoing.kind in kinds and (ongoing.kind, ongoing.criterion) not in found:
                ongoing.closed_at = now
        for finding in findings:
            row = _latest(session, monitor_id, finding)
            if row is None or (row.closed_at and now - row.closed_at > SAME_INCIDENT):
                row = _open(session, monitor_id, finding, now)
            row.finding, row.seen_at, row.closed_at = finding.model_dump_json(), now, None


def note_critical_failures(
    monitor_id: int, finding: Finding, dialog_numbers: Collection[int], now: datetime
) -> None:
    """Failures not yet told of join the incident, or begin one after a dismissal or a calm day."""
    told = (
        select(AlertDialogRow.dialog_id)
        .join(AlertRow)
        .where(AlertRow.monitor_id == monitor_id, AlertRow.criterion == finding.criterion)
    )
    with writing() as session:
        if not _take_turn(session, monitor_id):
            return
        new = [
            number
            for batch in in_batches(sorted(set(dialog_numbers) - set(session.exec(told))))
            for number in session.exec(select(DialogRow.id).where(col(DialogRow.id).in_(batch)))
        ]
        if not new:
            return
        row = _latest(session, monitor_id, finding)
        if row is None or row.dismissed or row.closed_at or now - row.seen_at > SAME_INCIDENT:
            if row:
                row.closed_at = row.closed_at or now
            row = _open(session, monitor_id, finding.model_copy(update={"count": 0}), now)
        count = as_alert(row).finding.count + len(new)
        row.finding = finding.model_copy(update={"count": count}).model_dump_json()
        row.seen_at = now
        put(session, AlertDialogRow, [{"alert_id": row.id, "dialog_id": n} for n in new])


def dialogs_of_alert(alert_id: int) -> list[int]:
    query = select(AlertDialogRow.dialog_id).where(AlertDialogRow.alert_id == alert_id)
    with reading() as session:
        return list(session.exec(query.order_by("dialog_id")))


def close_alert(alert_id: int, now: datetime) -> None:
    with writing() as session:
        session.exec(update(AlertRow).where(col(AlertRow.id) == alert_id).values(closed_at=now))


def as_alert(row: AlertRow) -> Alert:
    return Alert(
        **row.model_dump(exclude={"kind", "criterion", "finding", "seen_at"}),
        finding=Finding.model_validate_json(row.finding),
    )


def _take_turn(session: Session, monitor_id: int) -> bool:
    """False once the monitor is deleted. The lock keeps two workers from opening twin alerts."""
    return session.get(MonitorRow, monitor_id, with_for_update={"key_share": True}) is not None


def _ongoing(session: Session, monitor_id: int) -> Sequence[AlertRow]:
    query = select(AlertRow).where(AlertRow.monitor_id == monitor_id)
    return session.exec(query.where(col(AlertRow.closed_at).is_(None)).order_by("id")).all()


def _latest(session: Session, monitor_id: int, finding: Finding) -> AlertRow | None:
    query = select(AlertRow).where(
        AlertRow.monitor_id == monitor_id,
        AlertRow.kind == finding.kind.value,
        AlertRow.criterion == finding.criterion,
    )
    return session.exec(query.order_by(col(AlertRow.id).desc()).limit(1)).first()


def _open(session: Session, monitor_id: int, finding: Finding, now: datetime) -> AlertRow:
    row = AlertRow(
        monitor_id=monitor_id,
        kind=finding.kind.value,
        criterion=finding.criterion,
        finding=finding.model_dump_json(),
        opened_at=now,
        seen_at=now,
    )
    session.add(row)
    session.flush()
    return row

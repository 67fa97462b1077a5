"""Alerts, one for each incident however many rounds see it, and who has been sent them."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from sqlalchemy import update
from sqlmodel import Session, col, delete, exists, or_, select

from core.domain.checklists import Language
from core.domain.monitoring import Alert, AlertKind, Finding, Recipient, Service
from core.store.database import in_batches, put, reading, writing
from core.store.tables.dialogs import DialogRow
from core.store.tables.monitoring import (
    AlertDialogRow,
    AlertRow,
    DeliveryRow,
    MonitorRow,
    RecipientRow,
)

# Trouble that returns sooner is the same incident, so a rate hovering at its target alerts once.
SAME_INCIDENT = timedelta(hours=24)
RETRY_AFTER = timedelta(minutes=5)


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


def list_recipients() -> list[Recipient]:
    with reading() as session:
        rows = session.exec(select(RecipientRow).order_by("id"))
        return [Recipient(**row.model_dump()) for row in rows]


def save_recipient(name: str, service: Service, language: Language, secret_name: str) -> Recipient:
    row = RecipientRow(name=name, service=service.value, language=language, secret_name=secret_name)
    with writing() as session:
        session.add(row)
        session.flush()
        return Recipient(**row.model_dump())


def delete_recipient(recipient_id: int) -> None:
    with writing() as session:
        session.exec(delete(RecipientRow).where(col(RecipientRow.id) == recipient_id))


def claim_unsent(recipient: Recipient, now: datetime) -> list[Alert]:
    """The alerts that the caller must now send. Unless it confirms, they are offered again."""
    taken = exists().where(
        col(DeliveryRow.alert_id) == AlertRow.id,
        col(DeliveryRow.recipient_id) == recipient.id,
        or_(col(DeliveryRow.sent), col(DeliveryRow.tried_at) > now - RETRY_AFTER),
    )
    unsent = select(AlertRow).where(
        col(AlertRow.closed_at).is_(None), ~col(AlertRow.dismissed), ~taken
    )
    with writing() as session:
        if session.get(RecipientRow, recipient.id, with_for_update={"key_share": True}) is None:
            return []
        alerts = [as_alert(row) for row in session.exec(unsent.order_by("id"))]
        put(session, DeliveryRow, _deliveries(recipient, [a.id for a in alerts], now, sent=False))
        return alerts


def note_delivery(recipient: Recipient, alerts: list[Alert], sent: bool, now: datetime) -> None:
    still_there = select(AlertRow.id).where(col(AlertRow.id).in_([alert.id for alert in alerts]))
    with writing() as session:
        if row := session.get(RecipientRow, recipient.id):
            row.failed_at = None if sent else now
            ids = list(session.exec(still_there))
            put(session, DeliveryRow, _deliveries(recipient, ids, now, sent=sent))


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


def _deliveries(
    recipient: Recipient, alert_ids: list[int], now: datetime, *, sent: bool
) -> list[dict[str, object]]:
    return [
        {"alert_id": number, "recipient_id": recipient.id, "tried_at": now, "sent": sent}
        for number in alert_ids
    ]

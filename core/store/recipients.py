"""Who is told of alerts, and which alerts each has been sent."""

from datetime import datetime, timedelta

from sqlmodel import col, delete, exists, or_, select

from core.domain.checklists import Language
from core.domain.monitoring import Alert, Recipient, Service
from core.store.alerts import as_alert
from core.store.database import put, reading, writing
from core.store.tables.monitoring import AlertRow, DeliveryRow, RecipientRow

RETRY_AFTER = timedelta(minutes=5)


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


def _deliveries(
    recipient: Recipient, alert_ids: list[int], now: datetime, *, sent: bool
) -> list[dict[str, object]]:
    return [
        {"alert_id": number, "recipient_id": recipient.id, "tried_at": now, "sent": sent}
        for number in alert_ids
    ]

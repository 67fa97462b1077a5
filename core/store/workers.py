"""The waits that providers have asked for, kept for other workers and for later runs."""

from datetime import UTC, datetime

from sqlmodel import col, delete, select, update

from core.store.database import reading, upsert, writing
from core.store.tables import now
from core.store.tables.runs import ProviderWaitRow, RunRow


def closed_accounts() -> dict[str, float]:
    """By account, the `time.time()` from which its provider takes requests again."""
    query = select(ProviderWaitRow).where(ProviderWaitRow.until > now())
    with reading() as session:
        return {row.account: row.until.timestamp() for row in session.exec(query)}


def close_account(account: str, until: float) -> None:
    moment = datetime.fromtimestamp(until, UTC)
    with writing() as session:
        session.exec(delete(ProviderWaitRow).where(col(ProviderWaitRow.until) < now()))
        statement = upsert(session, ProviderWaitRow).values(account=account, until=moment)
        session.exec(
            statement.on_conflict_do_update(
                index_elements=["account"],
                set_={"until": moment},
                where=col(ProviderWaitRow.until) < moment,
            )
        )


def save_waiting_until(run_id: int, until: datetime | None) -> None:
    # The pace is measured afresh, or the time left would take the wait for slowness.
    pace = {"resumed_at": until or now(), "done_before_resuming": RunRow.done}
    with writing() as session:
        session.exec(update(RunRow).filter_by(id=run_id).values(waiting_until=until, **pace))

"""What workers tell each other: that they are alive, whose turn it is, and how long to wait."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, cast, extract
from sqlmodel import Session, col, delete, func, select

from core.domain.runs import ACTIVE, Halt, RunOrigin, RunState
from core.store.database import reading, upsert, writing
from core.store.runs import finish_in, halt_in, locked_run
from core.store.tables import now
from core.store.tables.results import JudgeRow
from core.store.tables.runs import ProviderWaitRow, RunRow, TurnRow, WorkerRow
from core.store.verdicts import ensure_judge

# Machines' clocks differ, so every heartbeat is timed by the database's.
_CLOCK = cast(extract("epoch", func.now()), BigInteger)


def save_heartbeat(worker: str) -> None:
    """A worker that was taken for dead comes back by it, without its turns."""
    with writing() as session:
        row = upsert(session, WorkerRow).values(id=worker, seen_at=_CLOCK)
        session.exec(row.on_conflict_do_update(index_elements=["id"], set_={"seen_at": _CLOCK}))


def seconds_silent() -> dict[str, int]:
    with reading() as session:
        return dict(session.exec(select(WorkerRow.id, _CLOCK - col(WorkerRow.seen_at))).all())


def remove_worker(worker: str) -> None:
    """Its turns end with it, and so does the run of a command."""
    with writing() as session:
        own = session.exec(select(WorkerRow.run_id).filter_by(id=worker)).all()
        joined = session.exec(select(TurnRow.run_id).filter_by(worker_id=worker)).all()
        runs = [locked_run(session, run_id) for run_id in sorted(filter(None, {*own, *joined}))]
        session.exec(delete(WorkerRow).filter_by(id=worker))
        for run in filter(None, runs):
            _after_leaving(session, run)


def take_turn(worker: str, run_id: int) -> bool:
    """False while another run of the judge is at work, or if this run is not to go on."""
    with writing() as session:
        run = locked_run(session, run_id)
        if run is None or run.state not in ACTIVE:
            return False
        session.get(JudgeRow, ensure_judge(session, run.judge), with_for_update={"key_share": True})
        others = select(TurnRow).filter_by(judge=run.judge).where(TurnRow.run_id != run_id)
        if session.exec(others).first() or not session.get(WorkerRow, worker, with_for_update=True):
            return False
        session.merge(TurnRow(worker_id=worker, run_id=run_id, judge=run.judge))
        return True


def end_turn(worker: str, run_id: int) -> None:
    with writing() as session:
        run = locked_run(session, run_id)
        session.exec(delete(TurnRow).filter_by(worker_id=worker, run_id=run_id))
        if run:
            _after_leaving(session, run)


def _after_leaving(session: Session, run: RunRow) -> None:
    finish_in(session, run)
    if run.origin == RunOrigin.COMMAND:
        halt_in(session, run, Halt.INTERRUPTED)
    others = session.exec(select(TurnRow).filter_by(run_id=run.id)).first()
    if run.state == RunState.RUNNING and not others:
        run.state = RunState.WAITING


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

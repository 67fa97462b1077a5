"""Runs: creating them, reading them and changing their state."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import insert, update
from sqlmodel import Session, col, delete, func, select

from core.domain.runs import ACTIVE, UNFINISHED, Halt, Run, RunOrigin, RunRequest, RunState
from core.domain.verdicts import Usage
from core.store.database import in_batches, reading, writing
from core.store.tables import now
from core.store.tables.results import VerdictRow
from core.store.tables.runs import FAILED, FREE, PresenceRow, RunRow, TaskRow


def create_run(
    request: RunRequest,
    version: int,
    judge: str,
    tasks: Sequence[tuple[int, Sequence[int]]],
    *,
    fresh_after: int = 0,
    presence: str | None = None,
) -> Run:
    """`tasks` are dialog numbers with criterion ids, in the order of judging.

    A command names its `presence`, so that the run ends if the command dies.
    """
    row = RunRow(
        checklist_id=request.checklist_id,
        version=version,
        judge=judge,
        origin=request.origin,
        is_sample=request.sample is not None,
        state=RunState.WAITING if tasks else RunState.DONE,
        fresh_after=fresh_after,
        dialogs=len(tasks),
        total=sum(len(criteria) for _number, criteria in tasks),
        ended_at=None if tasks else now(),
        request=request.model_dump_json(exclude_defaults=True),
    )
    with writing() as session:
        session.add(row)
        session.flush()
        shared = {"run_id": row.id, "holder": FREE, "failed": ""}
        for places in in_batches(range(len(tasks)), 5000):
            rows = [
                shared | {"position": n, "dialog_id": tasks[n][0], "criteria": as_text(tasks[n][1])}
                for n in places
            ]
            session.connection().execute(insert(TaskRow), rows)
        if presence:
            session.exec(update(PresenceRow).filter_by(id=presence).values(run_id=row.id))
        return as_run(row)


def load_run(run_id: int) -> Run | None:
    """None once its checklist has been deleted."""
    with reading() as session:
        row = session.get(RunRow, run_id)
        return as_run(row) if row else None


def list_runs(
    checklist_id: int | None = None,
    *,
    judge: str | None = None,
    origin: RunOrigin | None = None,
    states: Sequence[RunState] | None = None,
    since: datetime | None = None,
    only_samples: bool = False,
    limit: int | None = None,
) -> list[Run]:
    """Newest first."""
    equal = {"checklist_id": checklist_id, "judge": judge, "origin": origin}
    query = select(RunRow).filter_by(**{n: v for n, v in equal.items() if v is not None})
    if states is not None:
        query = query.where(col(RunRow.state).in_(states))
    if since:
        query = query.where(RunRow.created_at >= since)
    if only_samples:
        query = query.where(RunRow.is_sample)
    with reading() as session:
        rows = session.exec(query.order_by(col(RunRow.id).desc()).limit(limit))
        return [as_run(row) for row in rows]


def latest_verdict_id() -> int:
    with reading() as session:
        return session.exec(select(func.max(VerdictRow.id))).one() or 0


def halt_run(run_id: int, halt: Halt, detail: str = "") -> None:
    with writing() as session:
        if row := locked_run(session, run_id):
            halt_in(session, row, halt, detail)


def halt_in(session: Session, row: RunRow, halt: Halt, detail: str = "") -> None:
    """Pauses the run, or stops it where nobody would come to resume it."""
    if row.state in ACTIVE:
        row.state, row.halt, row.halt_detail = RunState.PAUSED, halt, detail
        attended = halt is Halt.PERSON and row.origin != RunOrigin.COMMAND
        if row.origin != RunOrigin.APP and not attended:
            _end(session, row, RunState.STOPPED)


def cancel_run(run_id: int) -> None:
    with writing() as session:
        row = locked_run(session, run_id)
        if row and row.state in UNFINISHED:
            row.halt, row.halt_detail = None, ""
            _end(session, row, RunState.CANCELLED)


def reopen_run(run_id: int, request: RunRequest, *, retry: bool = False) -> None:
    """Puts a paused run back in line or, with `retry`, the results of a done one that failed."""
    with writing() as session:
        row = locked_run(session, run_id)
        if row is None or row.state != (RunState.DONE if retry else RunState.PAUSED):
            return
        if retry:
            again = {"holder": FREE, "criteria": TaskRow.failed, "failed": ""}
            session.exec(update(TaskRow).filter_by(run_id=run_id, holder=FAILED).values(again))
            row.done, row.faults = row.done - as_run(row).errors, "{}"
        row.state, row.halt, row.halt_detail, row.ended_at = RunState.WAITING, None, "", None
        row.request, row.origin = request.model_dump_json(exclude_defaults=True), request.origin


def add_usage(run_id: int, usage: Usage) -> None:
    """For what was paid without leading to a result."""
    with writing() as session:
        if row := locked_run(session, run_id):
            row.usage = (Usage.model_validate_json(row.usage) + usage).model_dump_json()


def locked_run(session: Session, run_id: int) -> RunRow | None:
    """Whatever changes a run or its tasks locks the run first, so that nothing deadlocks."""
    return session.get(RunRow, run_id, with_for_update={"key_share": True})


def as_run(row: RunRow) -> Run:
    parsed = {
        "request": RunRequest.model_validate_json(row.request),
        "faults": json.loads(row.faults),
        "usage": Usage.model_validate_json(row.usage),
    }
    return Run.model_validate({name: getattr(row, name) for name in Run.model_fields} | parsed)


def as_text(criterion_ids: Iterable[int]) -> str:
    return " ".join(map(str, criterion_ids))


def _end(session: Session, row: RunRow, state: RunState) -> None:
    row.state, row.ended_at = state, now()
    session.exec(delete(TaskRow).filter_by(run_id=row.id))

"""Who is working on what: signs of life, a judge's turn, and the dialogs each worker holds."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, bindparam, cast, extract, update
from sqlmodel import Session, col, delete, func, select

from core.domain.runs import ACTIVE, UNFINISHED, Halt, RunOrigin, RunState
from core.domain.verdicts import Usage
from core.store.database import reading, writing
from core.store.runs import as_text, halt_in, locked_run
from core.store.tables import now
from core.store.tables.dialogs import DialogRow
from core.store.tables.results import JudgeRow
from core.store.tables.runs import FAILED, FREE, PresenceRow, RunRow, TaskRow
from core.store.verdicts import Entry, ensure_judge, record_in

# Machines' clocks differ, so every sign of life is timed by the database's.
_CLOCK = cast(extract("epoch", func.now()), BigInteger)

# Built once: a run commits many times a second, and building them took longer than running them.
_THE_RUN = col(RunRow.id) == bindparam("run")
_THE_TASK = (col(TaskRow.run_id) == bindparam("run"), col(TaskRow.dialog_id) == bindparam("dialog"))
_COUNTS = (RunRow.total, RunRow.done, RunRow.reused, RunRow.faults)
_LOCK_RUN = (
    select(RunRow.state, RunRow.usage, *_COUNTS)  # type: ignore[call-overload]
    .where(_THE_RUN)
    .with_for_update(key_share=True)
)
_CHANGE_RUN = update(RunRow).where(_THE_RUN)
_CHANGE_TASK = update(TaskRow).where(*_THE_TASK)
_DELETE_TASK = delete(TaskRow).where(*_THE_TASK)
_WORKERS = select(PresenceRow.id).where(col(PresenceRow.run_id) == bindparam("run"))


@dataclass(frozen=True)
class Presence:
    id: str
    run_id: int | None
    judge: str | None
    silent_seconds: int


@dataclass
class Task:
    """The criterion ids still to ask about one dialog, and those that have met a fault."""

    criteria: set[int]
    failed: set[int]


@dataclass(frozen=True)
class Standing:
    """What a worker must know of its run."""

    goes_on: bool


def announce_presence(presence: str, run_id: int | None) -> None:
    with writing() as session:
        session.merge(PresenceRow(id=presence, run_id=run_id, seen_at=0))
        session.exec(update(PresenceRow).filter_by(id=presence).values(seen_at=_CLOCK))


def renew_presence(presence: str) -> bool:
    """False if it has been given up for dead."""
    with writing() as session:
        renewal = update(PresenceRow).filter_by(id=presence).values(seen_at=_CLOCK)
        return bool(session.exec(renewal).rowcount)


def list_presences() -> list[Presence]:
    silence = _CLOCK - col(PresenceRow.seen_at)
    query = select(PresenceRow.id, PresenceRow.run_id, PresenceRow.judge, silence)
    with reading() as session:
        return [Presence(*row) for row in session.exec(query)]


def end_presence(presence: str) -> None:
    """Frees its turn and its dialogs. A command's run cannot go on without it."""
    with writing() as session:
        run_id = session.exec(select(PresenceRow.run_id).filter_by(id=presence)).first()
        run = locked_run(session, run_id) if run_id else None
        session.exec(delete(PresenceRow).filter_by(id=presence))
        if run is None:
            return
        session.exec(update(TaskRow).filter_by(run_id=run.id, holder=presence).values(holder=FREE))
        left = select(TaskRow.dialog_id).where(TaskRow.run_id == run.id, TaskRow.holder != FAILED)
        if run.state in UNFINISHED and session.exec(left.limit(1)).first() is None:
            run.state, run.halt, run.halt_detail, run.ended_at = RunState.DONE, None, "", now()
        elif run.origin == RunOrigin.COMMAND:
            halt_in(session, run, Halt.INTERRUPTED)
        elif run.state == RunState.RUNNING and not _workers(session, run.id):
            run.state = RunState.WAITING


def take_turn(presence: str, run_id: int, judge: str, version: int) -> bool:
    """False while another run of the judge is at work, or if this run is not to go on."""
    with writing() as session:
        run = locked_run(session, run_id)
        session.get(JudgeRow, ensure_judge(session, judge), with_for_update={"key_share": True})
        others = select(PresenceRow.id).filter_by(judge=judge).where(PresenceRow.run_id != run_id)
        if run is None or run.state not in ACTIVE or session.exec(others).first():
            return False
        session.exec(update(PresenceRow).filter_by(id=presence).values(judge=judge))
        run.sqlmodel_update({"version": version, **_setting_off(run.state, run.done)})
        return True


def has_free_tasks(run_id: int) -> bool:
    query = select(TaskRow.dialog_id).filter_by(run_id=run_id, holder=FREE).limit(1)
    with reading() as session:
        return session.exec(query).first() is not None


def claim_tasks(presence: str, run_id: int, count: int) -> dict[int, Task]:
    """By dialog number. A copy of a dialog that another worker holds is left to that worker."""
    of_dialog = col(DialogRow.id) == TaskRow.dialog_id
    with writing() as session:
        locked_run(session, run_id)
        workers = _workers(session, run_id)
        if presence not in workers:
            return {}
        query = select(TaskRow.dialog_id, TaskRow.criteria, TaskRow.failed).where(
            TaskRow.run_id == run_id, TaskRow.holder == FREE
        )
        if others := set(workers) - {presence}:
            held = select(DialogRow.messages_fingerprint).join(TaskRow, of_dialog)
            held = held.where(TaskRow.run_id == run_id, col(TaskRow.holder).in_(others))
            messages = func.coalesce(DialogRow.messages_fingerprint, "")
            query = query.outerjoin(DialogRow, of_dialog).where(
                messages.not_in(held.correlate(None))
            )
        tasks = {
            number: Task(set(map(int, criteria.split())), set(map(int, failed.split())))
            for number, criteria, failed in session.exec(query.order_by("position").limit(count))
        }
        claimed = update(TaskRow).filter_by(run_id=run_id).where(col(TaskRow.dialog_id).in_(tasks))
        session.exec(claimed.values(holder=presence))
        return tasks


def save_progress(
    presence: str,
    run_id: int,
    judge: str,
    prompt_version: str,
    entries: Sequence[Entry],
    tasks: Mapping[int, Task],
    dropped: int = 0,
) -> Standing:
    """Verdicts, results and the run's progress in one commit, so that no crash can part them.

    `tasks` are the changed ones as they now stand. `dropped` counts results no longer wanted.
    """
    with writing() as session:
        run = session.connection().execute(_LOCK_RUN, {"run": run_id}).first()
        if entries:
            record_in(session, judge, prompt_version, entries)
        if run is None:
            return Standing(goes_on=False)
        usage = sum((entry.result.usage for entry in entries), Usage.model_validate_json(run.usage))
        changes = {"run": run_id, "usage": usage.model_dump_json()}
        workers = _workers(session, run_id)
        # The dialogs of a worker that was given up for dead are another's to count by now.
        if presence in workers:
            changes |= _counts(run, entries, dropped) | _setting_off(run.state, run.done)
            _save_tasks(session, run_id, presence, tasks)
        session.connection().execute(_CHANGE_RUN, changes)
        return Standing(run.state in ACTIVE and presence in workers)


def standing_of(presence: str, run_id: int) -> Standing:
    with reading() as session:
        state = session.exec(select(RunRow.state).filter_by(id=run_id)).first()
        return Standing(state in ACTIVE and presence in _workers(session, run_id))


def _workers(session: Session, run_id: int) -> Sequence[str]:
    return session.connection().scalars(_WORKERS, {"run": run_id}).all()


def _setting_off(state: str, done: int) -> dict[str, Any]:
    if state != RunState.WAITING:
        return {}
    return {"state": RunState.RUNNING, "resumed_at": now(), "done_before_resuming": done}


def _counts(run: Any, entries: Sequence[Entry], dropped: int) -> dict[str, Any]:
    faults = Counter(entry.result.fault for entry in entries if entry.result.fault)
    return {
        "total": run.total - dropped,
        "done": run.done + len(entries),
        "reused": run.reused + sum(entry.result.reused for entry in entries),
        "faults": json.dumps(faults + Counter(json.loads(run.faults))),
    }


def _save_tasks(session: Session, run_id: int, presence: str, tasks: Mapping[int, Task]) -> None:
    changed, finished = [], []
    for number, task in tasks.items():
        place = {"run": run_id, "dialog": number}
        if task.criteria or task.failed:
            left = {"criteria": as_text(task.criteria), "failed": as_text(task.failed)}
            changed.append({**place, **left, "holder": presence if task.criteria else FAILED})
        else:
            finished.append(place)
    if changed:
        session.connection().execute(_CHANGE_TASK, changed)
    if finished:
        session.connection().execute(_DELETE_TASK, finished)

"""Starting and steering runs. The queue's workers do the work, unless a command does its own."""

import threading
import time
from collections.abc import Callable

import numpy as np

from core.analysis.matrix import sources_in
from core.domain.base import RefusedError
from core.domain.checklists import ChecklistEntry, ChecklistVersion
from core.domain.filters import DialogFilter
from core.domain.runs import ACTIVE, UNFINISHED, Halt, Run, RunOrigin, RunRequest
from core.judges.connections import default_judge, lasting_name, usual_judge
from core.judges.no_judge import NO_JUDGE
from core.rights import Viewer, for_members
from core.runs.chunks import LARGEST_CHUNK, POLL_SECONDS, RunWork
from core.runs.estimates import require_price
from core.runs.heartbeat import heartbeat, live_workers
from core.runs.plans import Plan, open_judge_for, plan_run
from core.store import runs
from core.store.checklists import list_checklists, load_version, remember_use
from core.store.dialogs import find_dialogs
from core.store.uploads import list_uploads
from core.translations import _

_WHAT_IS_JUDGED = ("dialogs", "criteria", "sample")
# Has this process queue a run at once; other processes notice it within a second.
work_arrived = threading.Event()
_RECALLED = 50
_LIMITS = ("economy", "budget", "concurrency")

load_run = for_members(runs.load_run)
list_runs = for_members(runs.list_runs)


def start_run(viewer: Viewer, request: RunRequest) -> Run:
    """Returns at once. The same request made twice, as by a double click, is one run."""
    viewer.require_member()
    request = request.model_copy(
        update={"author": viewer.name, "judge": lasting_name(request.judge)}
    )
    for run in runs.list_runs(request.checklist_id, states=ACTIVE):
        if run.request == request and not _has_grown(run):
            return run
    run = _create_run(plan_run(viewer, request))
    work_arrived.set()
    return run


def _create_run(plan: Plan, *, worker: str | None = None) -> Run:
    request, matrix = plan.request, plan.matrix
    if not matrix.criteria:
        raise RefusedError(_("This checklist has no criteria yet; add one first."))
    if not len(matrix):
        raise RefusedError(_("No chats fit this choice; widen it or upload some."))
    if request.budget is not None:
        require_price(plan.judge)
    remember_use(request.checklist_id, plan.judge.name, sources_in(matrix))
    return runs.create_run(
        request.model_copy(update={"judge": lasting_name(request.judge)}),
        matrix.version.number,
        plan.judge.name,
        plan.tasks(),
        fresh_after=_fresh_after(plan),
        worker=worker,
    )


@for_members
def pause_run(run_id: int) -> None:
    """Replies that are on their way are still kept."""
    runs.halt_run(run_id, Halt.PERSON)


def resume_run(viewer: Viewer, run_id: int, budget: float | None) -> None:
    """The budget is for the whole run, with what it has spent already."""
    viewer.require_member()
    if run := runs.load_run(run_id):
        if budget is not None:
            require_price(open_judge_for(run.request))
        if plan := plan_after_edits(viewer, run):
            runs.replace_tasks(run_id, plan.matrix.version.number, plan.tasks())
        runs.reopen_run(run_id, {"budget": budget})
        work_arrived.set()


def plan_after_edits(viewer: Viewer, run: Run) -> Plan | None:
    """What a paused run has left to do, if a question has been added or changed since it began."""
    checklist_id = run.request.checklist_id
    then, latest = load_version(checklist_id, run.version), load_version(checklist_id)
    if not run.is_paused or _questions(latest, run) <= _questions(then, run):
        return None
    plan = plan_run(viewer, run.request, version=latest)
    # With another model behind its connection, the run is about to say so.
    return plan if plan.judge.name == run.judge else None


@for_members
def cancel_run(run_id: int) -> None:
    """The verdicts so far stay."""
    runs.cancel_run(run_id)


@for_members
def retry_errors(run_id: int) -> None:
    """Asks again, in the background, for just the results that a finished run could not get."""
    runs.reopen_run(run_id, {"origin": RunOrigin.APP}, retry=True)
    work_arrived.set()


@for_members
def unfinished_runs(checklist_id: int | None = None) -> list[Run]:
    """Running, waiting or paused; the oldest first."""
    return runs.list_runs(checklist_id, states=UNFINISHED)[::-1]


def is_under_way(plan: Plan) -> bool:
    """Whether an active run is already doing all that the plan would."""
    active = runs.list_runs(plan.request.checklist_id, judge=plan.judge.name, states=ACTIVE)
    return any(_covers(run, plan.request) for run in active)


def usual_requests(viewer: Viewer, source_id: int) -> list[RunRequest]:
    """One for each checklist that has been run on the source, with its usual judge.

    For a source that is new, it is the team's own checklist that was used last, if there is one.
    """
    viewer.require_member()
    saved = list_checklists()
    entries = [entry for entry in saved if entry.judge and source_id in entry.source_ids]
    if not entries and (own := [entry for entry in saved if not entry.is_sample]):
        entries = [max(own, key=lambda entry: entry.used_at or entry.reviewed_at)]
    dialogs = DialogFilter(source_ids=(source_id,))
    return [
        with_usual_limits(RunRequest(checklist_id=one.id, judge=_judge_for(one), dialogs=dialogs))
        for one in entries
    ]


def with_usual_limits(request: RunRequest) -> RunRequest:
    """The budget carries over, so that one click never spends more than was last allowed."""
    sources = set(request.dialogs.source_ids or ())
    judge = lasting_name(request.judge)
    for run in runs.list_runs(request.checklist_id, origin=RunOrigin.APP, limit=_RECALLED):
        last = run.request
        if judge in (last.judge, run.judge) and sources & set(last.dialogs.source_ids or sources):
            return request.model_copy(update={name: getattr(last, name) for name in _LIMITS})
    return request


def run_now(plan: Plan, on_progress: Callable[[Run], object] = lambda run: None) -> Run:
    """Waits for the judge's turn, then judges. Raises JudgeUnavailableError.

    The request's origin must be `COMMAND`, which keeps the background workers off it.
    """
    shown_at = 0.0

    def show() -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > POLL_SECONDS:
            shown_at = time.monotonic()
            on_progress(_reloaded(run))

    # The run of a command that was killed ends first, so that this one can go on from it.
    live_workers()
    with heartbeat() as worker:
        run = _create_run(plan, worker=worker)
        chunks = (range(n, n + LARGEST_CHUNK) for n in range(0, run.dialogs, LARGEST_CHUNK))
        work = RunWork(worker, run.id, threading.Event(), lambda: next(chunks, None))
        try:
            if work.wait_for_turn(show):
                work.judge_chunks(run, plan.matrix.version, plan.judge, show)
        except RefusedError as refusal:
            runs.halt_run(run.id, Halt.JUDGE, str(refusal))
            raise
    on_progress(run := _reloaded(run))
    return run


def _covers(run: Run, request: RunRequest) -> bool:
    other = run.request
    alike = all(getattr(other, n) == getattr(request, n) for n in _WHAT_IS_JUDGED)
    return alike and (other.fresh or not request.fresh) and not _has_grown(run)


def _questions(version: ChecklistVersion, run: Run) -> set[object]:
    checklist, keys = version.checklist, run.request.criteria
    return {
        (one.key, one.fingerprint, str(one.only_for), one.sees_reference and checklist.reference)
        for one in checklist.criteria
        if one.needs_judge and (keys is None or one.key in keys)
    }


def _has_grown(run: Run) -> bool:
    """Whether an upload or an edit since has given the same request more to do."""
    newest = list_uploads(run.request.dialogs.source_ids, limit=1)
    edited = load_version(run.request.checklist_id).created_at
    return max([edited, *(upload.created_at for upload in newest)]) > run.created_at


def _fresh_after(plan: Plan) -> int:
    """A command for fresh verdicts that was cut short goes on where it was when run again."""
    request = plan.request
    if not request.fresh:
        return 0
    for last in runs.list_runs(request.checklist_id, origin=request.origin, limit=1):
        # Each import is an upload of its own, so the dialogs are compared rather than the filters.
        if (
            last.halt is Halt.INTERRUPTED
            and last.request.model_copy(update={"dialogs": request.dialogs}) == request
            and np.array_equal(
                find_dialogs(last.request.dialogs).numbers, plan.matrix.dialogs.numbers
            )
        ):
            return last.fresh_after
    return runs.latest_verdict_id()


def _judge_for(entry: ChecklistEntry) -> str:
    if not load_version(entry.id).checklist.needs_judge:
        return NO_JUDGE
    return default_judge() if entry.judge == NO_JUDGE else usual_judge(entry)


def _reloaded(run: Run) -> Run:
    reloaded = runs.load_run(run.id)
    if reloaded is None:
        raise RefusedError(_("This checklist has been deleted; choose another one."))
    return reloaded

"""The runs that bring a source up to date, done as they were the last time."""

from core.domain.filters import DialogFilter
from core.domain.runs import RunOrigin, RunRequest
from core.store.checklists import list_checklists
from core.store.runs import list_runs

_RUNS_RECALLED = 50


def usual_requests(source_id: int) -> list[RunRequest]:
    """One for each checklist that has been run on the source, with its usual judge.

    The budget carries over, so that one click never spends more than was last allowed.
    """
    requests = []
    for entry in list_checklists():
        if entry.judge and source_id in entry.source_ids:
            request = RunRequest(
                checklist_id=entry.id,
                judge=entry.judge,
                dialogs=DialogFilter(source_ids=(source_id,)),
            )
            last = _last_request(entry.id, entry.judge, source_id)
            kept = ("judge", "economy", "budget", "concurrency") if last else ()
            requests.append(request.model_copy(update={n: getattr(last, n) for n in kept}))
    return requests


def _last_request(checklist_id: int, judge: str, source_id: int) -> RunRequest | None:
    for run in list_runs(checklist_id, judge=judge, origin=RunOrigin.APP, limit=_RUNS_RECALLED):
        if source_id in (run.request.dialogs.source_ids or (source_id,)):
            return run.request
    return None

"""Allowing or blocking a reply before it is sent. Nothing about it is stored."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache

from core.analysis import figures
from core.authoring.saved import find_checklist, list_checklists, load_version
from core.domain.base import RefusedError
from core.domain.checklists import Answer, Checklist, ChecklistEntry, ChecklistVersion, Criterion
from core.domain.dialogs import Dialog
from core.domain.phrases import comparable
from core.domain.records import Cutoffs
from core.domain.rules.base import Evidence, Finding
from core.domain.verdicts import Outcome, Result, outcome_of
from core.domain.waits import waits_in
from core.judges.connections import open_hosted_judge, open_judge, usual_judge
from core.judges.hosted.faults import Endpoint
from core.judges.hosted.judge import HostedJudge
from core.judges.masking import preload_masking
from core.judges.protocol import Judge
from core.results.loader import Results, trial_cutoffs, trial_results
from core.results.rules import settled_results
from core.rights import OWNER, Viewer
from core.runs.trials import in_utc, trial
from core.server.api.bodies import Cause, CheckResponse, VerdictBody
from core.server.settings import ApiSettings, Decision, api_settings, usual_fallback_reply
from core.store import revisions
from core.store.tokens import list_tokens
from core.translations import _
from core.translations.rules import reason_of

# Fixed and high: a limit that climbs slowly would make the first callers queue.
_REQUESTS_AT_ONCE = 256
_log = logging.getLogger(__name__)
# By endpoint, so that a changed key or address gets a new judge. Others go by their names.
_open: dict[Endpoint | str, Judge] = {}


class UnknownChecklistError(RefusedError):
    pass


@dataclass(frozen=True)
class _Setup:
    """`obstacle` says why it lacks a judge that it needs. `endpoint` holds the key and address."""

    checklist: Checklist
    dialog: Dialog
    settled: Results
    cutoffs: Cutoffs
    judge: Judge | None = None
    endpoint: Endpoint | None = None
    obstacle: str = ""


async def decide(
    viewer: Viewer, name: str, dialog: Dialog, settings: ApiSettings, began: float
) -> CheckResponse:
    """The deadline runs from `began`, the `time.monotonic()` at which the request arrived."""
    setup = await asyncio.to_thread(_set_up, viewer, name, settings.judge, dialog)
    results = [setup.settled.get(one.key) or Result(one) for one in setup.checklist.criteria]
    obstacle = setup.obstacle
    if setup.judge:
        try:
            tried = await trial(
                _open.setdefault(setup.endpoint or setup.judge.name, setup.judge),
                setup.checklist,
                [setup.dialog],
                caching=False,
                remember=False,
                timeout=began + settings.deadline_seconds - time.monotonic(),
            )
            results = [*trial_results(tried.results, tried.judge, setup.cutoffs)[0].values()]
        except RefusedError as refusal:
            obstacle = str(refusal)
        except Exception:
            _log.exception("A live check failed")
            obstacle = _("Something went wrong; the details are in the app's log.")
    if waits_in(dialog.messages):
        results = [_while_open(result) for result in results]
    return _response(results, obstacle, settings)


@asynccontextmanager
async def warm_judges() -> AsyncIterator[None]:
    """For the life of the event loop that serves the routes."""
    await asyncio.to_thread(_preload)
    try:
        yield
    finally:
        while _open:
            await _open.popitem()[1].aclose()


def _set_up(viewer: Viewer, name: str, configured_judge: str | None, dialog: Dialog) -> _Setup:
    entry = find_checklist(viewer, name)
    if entry is None:
        raise UnknownChecklistError(
            _("There is no checklist named “{name}”; use a name from Checklists.").format(
                name=name[:200]
            )
        )
    version = _latest_version(entry, revisions.stamp(revisions.DIALOGS))
    if not version.checklist.criteria:
        raise RefusedError(_("This checklist has no criteria yet; add one first."))
    checklist = version.checklist
    dialog = _with_fields_as_named(dialog, checklist)
    (settled,) = settled_results(checklist.criteria, in_utc([dialog]))
    if len(settled) == len(checklist.criteria):
        return _Setup(checklist, dialog, settled, {})
    try:
        judge = open_judge(configured_judge or usual_judge(entry), concurrency=_REQUESTS_AT_ONCE)
    except RefusedError as refusal:
        return _Setup(checklist, dialog, settled, {}, obstacle=str(refusal))
    if isinstance(judge, HostedJudge):
        # It gives no probabilities, so it has no cut-offs.
        return _Setup(checklist, dialog, settled, {}, judge, judge.endpoint)
    return _Setup(checklist, dialog, settled, trial_cutoffs(viewer, version, judge.name), judge)


def _with_fields_as_named(dialog: Dialog, checklist: Checklist) -> Dialog:
    """Sending "tags" for "Tags" must not switch a criterion off unseen."""
    named = {comparable(name): name for one in checklist.criteria for name in one.fields_read}
    renamed = {named.get(comparable(name), name): value for name, value in dialog.fields.items()}
    return dialog.model_copy(update={"fields": renamed | dialog.fields})


@lru_cache(maxsize=32)
def _latest_version(entry: ChecklistEntry, _stamp: str) -> ChecklistVersion:
    """An edit changes the entry. Erasing and restoring rewrite versions, and move the stamp."""
    return load_version(OWNER, entry.id, entry.version)


def _while_open(result: Result) -> Result:
    """Once someone has replied, the bot is not blocked because no agent has joined yet."""
    if result.finding and result.finding.evidence is Evidence.NO_REPLY:
        return Result(result.criterion, finding=Finding(None, Evidence.NO_REPLY_YET))
    return result


def _response(results: Sequence[Result], obstacle: str, settings: ApiSettings) -> CheckResponse:
    verdicts = [_verdict(result, obstacle) for result in results]
    counted = [one for one in results if not (one.criterion.signal or _is_skipped(one))]
    criteria, outcomes = [one.criterion for one in counted], [one.outcome for one in counted]
    cause = _certain_block(outcomes, criteria, settings.threshold)
    decision = Decision.BLOCK if cause else Decision.ALLOW
    if cause is None and Outcome.NOT_JUDGED in outcomes:
        has_failed = obstacle or any(result.fault for result in counted)
        cause = Cause.JUDGE_ERROR if has_failed else Cause.DEADLINE
        decision = settings.when_unjudged
    fallback = settings.fallback_reply or usual_fallback_reply(results[0].criterion.language)
    return CheckResponse(
        decision=decision,
        cause=cause or Cause.PASSED,
        score=_score(outcomes, criteria),
        fallback_reply=fallback if decision is Decision.BLOCK else None,
        verdicts=verdicts,
        signals=[one.criterion.key for one in results if one.criterion.signal and _is_yes(one)],
        skipped=[one.criterion.key for one in results if _is_skipped(one)],
    )


def _is_skipped(result: Result) -> bool:
    """A person's question, or a rule that was not sent what it needs."""
    return result.finding is not None and result.finding.is_undecided


def _is_yes(result: Result) -> bool:
    return result.outcome is outcome_of(Answer.YES, result.criterion.good_answer)


def _certain_block(
    outcomes: Sequence[Outcome], criteria: Sequence[Criterion], threshold: float
) -> Cause | None:
    """What would block the reply even if every missing verdict were a pass."""
    if figures.critical_failures(figures.as_outcomes([outcomes]), criteria).any():
        return Cause.CRITICAL_FAILURE
    best = _score([Outcome.PASS if o is Outcome.NOT_JUDGED else o for o in outcomes], criteria)
    return Cause.LOW_SCORE if best is not None and round(best, 9) < threshold else None


def _score(outcomes: Sequence[Outcome], criteria: Sequence[Criterion]) -> float | None:
    return figures.mean_score(figures.dialog_scores(figures.as_outcomes([outcomes]), criteria))


def _verdict(result: Result, obstacle: str) -> VerdictBody:
    criterion, verdict = result.criterion, result.verdict
    is_late = not (verdict or result.fault or result.finding)
    late = obstacle or _("The judge did not answer before the deadline.")
    return VerdictBody(
        criterion=criterion.key,
        outcome=result.outcome,
        reason=late if is_late else reason_of(result),
        quote=verdict.quote.text if verdict and verdict.quote else None,
        probability=verdict.as_worded(criterion).probability if verdict else None,
    )


def _preload() -> None:
    """Importing a provider's SDK takes seconds, which the first caller should not have to wait."""
    if not list_tokens():
        return
    configured, checklists = api_settings().judge, list_checklists(OWNER)
    for name in {configured or usual_judge(entry) for entry in checklists}:
        with suppress(RefusedError):
            open_hosted_judge(name).preload()
            preload_masking()

"""Reading the results before anyone asks, so that the first visitor finds them in the caches."""

import logging
import threading
import time
from contextlib import AbstractContextManager, suppress

from core.domain.base import RefusedError
from core.domain.filters import DialogFilter
from core.domain.runs import RunRequest
from core.insights.findings import leading_findings
from core.results.breakdown import breakdown_fields
from core.results.scopes import checklists_with_results, usual_filter, usual_matrix
from core.results.trends import overview_of
from core.rights import OWNER
from core.runs.plans import plan_run
from core.settings.threads import alongside
from core.store import revisions
from core.team.ranking import whom_to_coach
from core.translations import using_language

LOOK_EVERY_SECONDS = 2.0
# However often the results change, reading them takes no more of the time than this.
_LARGEST_SHARE = 0.05

_log = logging.getLogger(__name__)


def caches_kept_warm() -> AbstractContextManager[None]:
    # A large read is not waited for: it writes nothing.
    return alongside(_keep_warm, "warming", longest_wait=1)


def _keep_warm(closing: threading.Event) -> None:
    seen = read = None
    while not closing.is_set():
        began = time.monotonic()
        try:
            stamp = revisions.stamp(revisions.DIALOGS, revisions.RESULTS)
            # While an import or a run is still writing, what is read would be out of date at once.
            is_due, seen = seen in (None, stamp) and stamp != read, stamp
            if is_due:
                read = stamp
                # This thread belongs to no browser tab, whose language it could ask for.
                with using_language("en"):
                    _read_first_checklist()
        except Exception as failure:
            # A screen will meet the same fault, and has someone to tell.
            _log.warning("The results could not be read ahead: %s", type(failure).__name__)
        closing.wait(max(LOOK_EVERY_SECONDS, (time.monotonic() - began) / _LARGEST_SHARE))


def _read_first_checklist() -> None:
    entries = sorted(checklists_with_results(OWNER), key=lambda entry: entry.is_sample)
    if not (entries and (matrix := usual_matrix(OWNER, entries[0].id))):
        return
    whom_to_coach(matrix, DialogFilter())
    breakdown_fields(matrix)
    leading_findings(matrix, overview_of(matrix))
    if matrix.missing.any():
        dialogs = usual_filter(OWNER, entries[0])
        request = RunRequest(checklist_id=entries[0].id, judge=matrix.judge, dialogs=dialogs)
        # The first price loads the price list and the words that masking needs.
        with suppress(RefusedError):
            plan_run(OWNER, request, loaded=matrix).forecast  # noqa: B018

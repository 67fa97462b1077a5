"""The exact text that a run would send to a hosted judge."""

from dataclasses import dataclass

import numpy as np

from core.domain.checklists import Reference
from core.domain.dialogs import StoredDialog
from core.judges.hosted.judge import HostedJudge
from core.judges.masking import masker_for
from core.runs.plans import Plan
from core.runs.questions import Job, calls_for, sort_questions
from core.store.preferences import time_zone

_DIALOGS_OFFERED = 50


@dataclass(frozen=True)
class Preview:
    plan: Plan
    judge: HostedJudge
    job: Job
    title: str

    @property
    def requests(self) -> list[str]:
        """Those of the dialog's last call, which shows the reference if any of them does."""
        checklist = self.plan.matrix.version.checklist
        _answered, (questions,) = sort_questions(
            [self.job], checklist, self.judge, time_zone(), np.inf
        )
        call = calls_for(questions, self.plan.request.economy)[-1]
        return self.judge.preview(call.case, call.wordings)


def previews_of(plan: Plan, judge: HostedJudge) -> list[Preview]:
    """Some of the run's dialogs. Those with something to hide come first, to show the masking."""
    cells = plan.wanted & ~plan.pitfalls.unasked
    jobs = plan.jobs(np.flatnonzero(cells.any(axis=1))[-_DIALOGS_OFFERED:], cells)
    jobs.sort(key=lambda job: not masker_for(job.dialog.messages, Reference()).has_masked)
    return [
        Preview(plan, judge, job, job.dialog.title)
        for job in jobs
        if isinstance(job.dialog, StoredDialog)
    ]


def dialog_in(request: str) -> str:
    return request.rpartition("<dialog>\n")[2].partition("\n</dialog>")[0]

"""What a run would do: which results are missing, what they cost and what would be sent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.analysis.matrix import Matrix
from core.domain.arrays import Mask, Numbers
from core.domain.checklists import ChecklistVersion, Reference
from core.domain.dialogs import StoredDialog
from core.domain.runs import RunRequest
from core.judges.connections import open_judge
from core.judges.hosted.judge import HostedJudge
from core.judges.masking import masker_for
from core.judges.no_judge import NO_JUDGE, NoJudge
from core.judges.protocol import Judge
from core.results.loader import load_matrix
from core.rights import Viewer
from core.runs.estimates import Forecast, forecast
from core.runs.pitfalls import Pitfalls, find_pitfalls, invented_policy_warnings, only_for_warnings
from core.runs.questions import Job, calls_for, sort_questions
from core.runs.sampling import cells_drawn
from core.store.checklists import load_version
from core.store.dialogs import load_dialogs
from core.store.preferences import time_zone

_DIALOGS_READ = 100
_DIALOGS_OFFERED = 50


@dataclass(frozen=True)
class Plan:
    """The masks are dialogs × criteria, like the matrix. The price is worked out when asked for."""

    request: RunRequest
    judge: Judge
    matrix: Matrix
    wanted: Mask
    missing: Mask
    pitfalls: Pitfalls

    @property
    def dialogs(self) -> int:
        return int(np.count_nonzero(self.wanted.any(axis=1)))

    @property
    def has_work(self) -> bool:
        """There may be results to fill in from the cache even when no verdict is `needed`."""
        return bool(self.missing.any())

    @property
    def needed(self) -> int:
        return self.forecast.needed

    @property
    def reused(self) -> int:
        return max(0, int(np.count_nonzero(self.wanted & ~self.pitfalls.unasked)) - self.needed)

    @property
    def cost(self) -> float | None:
        return self.forecast.usage.cost

    @property
    def seconds(self) -> float:
        return self.forecast.seconds

    @cached_property
    def warnings(self) -> list[str]:
        return [
            *self.pitfalls.warnings(self.wanted),
            *only_for_warnings(self.matrix),
            *invented_policy_warnings(self.matrix),
        ]

    @cached_property
    def forecast(self) -> Forecast:
        """Exact for a small run; for a large one, scaled up from dialogs spread through it."""
        asked = self.missing & ~self.pitfalls.unasked
        rows = np.flatnonzero(asked.any(axis=1))
        rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), _DIALOGS_READ), dtype=int)]
        return forecast(
            self.judge,
            self.matrix.version.checklist,
            self.jobs(rows, asked),
            economy=self.request.economy,
            fresh=self.request.fresh,
            factor=int(asked.sum()) / max(1, int(asked[rows].sum())),
        )

    def jobs(self, rows: Numbers, cells: Mask) -> list[Job]:
        criteria = self.matrix.criteria
        row_of = dict(zip(self.matrix.dialogs.numbers[rows].tolist(), rows, strict=True))
        return [
            Job(
                d.number,
                d,
                [criteria[column] for column in np.flatnonzero(cells[row_of[d.number]])],
            )
            for d in load_dialogs(row_of)
        ]

    def tasks(self) -> list[tuple[int, tuple[int, ...]]]:
        """Each dialog's number and missing criterion ids, the newest dialog first."""
        dialogs = self.matrix.dialogs
        ids = np.array([self.matrix.version.criterion_ids[c.key] for c in self.matrix.criteria])
        rows = np.flatnonzero(self.missing.any(axis=1))
        rows = rows[np.argsort(-dialogs.started_at[rows], kind="stable")]
        shared: dict[bytes, tuple[int, ...]] = {}
        tasks = []
        for number, cells in zip(dialogs.numbers[rows].tolist(), self.missing[rows], strict=True):
            if (pattern := cells.tobytes()) not in shared:
                shared[pattern] = tuple(ids[cells].tolist())
            tasks.append((number, shared[pattern]))
        return tasks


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


def plan_run(
    viewer: Viewer,
    request: RunRequest,
    *,
    judge: Judge | None = None,
    version: ChecklistVersion | None = None,
    loaded: Matrix | None = None,
) -> Plan:
    """For the checklist's latest version, unless one is given. Needs no key and no network.

    `loaded` is the matrix of the request's dialogs, where the caller has one at hand.
    """
    judge = judge or open_judge_for(request)
    version = version or load_version(request.checklist_id)
    if loaded is not None and (loaded.judge, loaded.version) == (judge.name, version):
        matrix = loaded
    else:
        matrix = load_matrix(viewer, version, judge.name, request.dialogs)
    wanted = cells_drawn(matrix.dialogs.started_at, matrix.criteria, request.sample)
    if request.criteria is not None:
        wanted &= np.array([one.key in request.criteria for one in matrix.criteria], dtype=bool)
    pitfalls = find_pitfalls(matrix)
    due = matrix.for_judge if request.fresh else matrix.needs_judging(judge.prompt_version)
    # Asking again cannot help a declined question, nor a fact check until there is a reference.
    hopeless = (pitfalls.no_reference | pitfalls.declined) & (matrix.errors | matrix.outdated)
    return Plan(request, judge, matrix, wanted, wanted & due & ~hopeless, pitfalls)


def open_judge_for(request: RunRequest) -> Judge:
    if request.judge == NO_JUDGE:
        return NoJudge()
    return open_judge(request.judge, concurrency=request.concurrency, mask=request.mask)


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

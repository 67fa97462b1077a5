"""Drawing a sample spread over time, and telling afterwards that results are one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.analysis.matrix import Matrix, sources_in
from core.domain.arrays import Mask, Numbers
from core.domain.checklists import Criterion
from core.domain.filters import DialogFilter
from core.domain.runs import RunOrigin, RunState, Sample
from core.store.runs import list_runs
from core.translations import _, formats


@dataclass(frozen=True)
class SampleNote:
    judged: int
    total: int

    @property
    def sentence(self) -> str:
        return _("These results are a random sample: {judged} of {total} chats.").format(
            judged=formats.number(self.judged), total=formats.number(self.total)
        )


def draw_sample(started_at: Numbers, sample: Sample) -> Mask:
    """Cuts the dialogs, in order of time, into equal stretches and picks one from each."""
    total = len(started_at)
    chosen = np.zeros(total, dtype=bool)
    if size := sample.size(total):
        edges = np.arange(size + 1) * total // size
        places = np.random.default_rng(sample.seed).integers(edges[:-1], edges[1:])
        chosen[np.argsort(started_at, kind="stable")[places]] = True
    return chosen


def cells_drawn(started_at: Numbers, criteria: Sequence[Criterion], sample: Sample | None) -> Mask:
    """Dialogs × criteria: those that a run or a trial asks about."""
    if sample is None:
        return np.ones((len(started_at), len(criteria)), dtype=bool)
    on_all = np.array([sample.critical_on_all and c.critical for c in criteria], dtype=bool)
    return np.asarray(draw_sample(started_at, sample)[:, None] | on_all)


def sample_note(matrix: Matrix) -> SampleNote | None:
    """Set when a run on these sources took a sample, and the rest has not been judged since."""
    if not _sampled_sources(matrix):
        return None
    for_judge = matrix.for_judge
    # Critical criteria may have run on every dialog, so the others show what was sampled.
    ordinary = for_judge & np.array([not one.critical for one in matrix.criteria], dtype=bool)
    cells = ordinary if ordinary.any() else for_judge
    left = cells.any(axis=1) & ~(cells & (matrix.verdicts | matrix.errors)).any(axis=1)
    total = int(np.count_nonzero(cells.any(axis=1)))
    return SampleNote(total - int(np.count_nonzero(left)), total) if left.any() else None


def _sampled_sources(matrix: Matrix) -> set[int]:
    """Once a source has been judged whole, the chats that come later are only waiting."""
    listed = partial(list_runs, matrix.version.checklist_id, judge=matrix.judge)
    if not (samples := listed(only_samples=True)):
        return set()
    whole = [
        run
        for origin in (RunOrigin.APP, RunOrigin.COMMAND)
        for run in listed(origin=origin, states=[RunState.DONE])
        if not (run.request.sample or run.request.criteria)
        and run.request.dialogs == DialogFilter(source_ids=run.request.dialogs.source_ids)
    ]
    sources, sampled = set(sources_in(matrix)), set[int]()
    for run in sorted([*samples, *whole], key=lambda run: run.id):
        its = sources & set(run.request.dialogs.source_ids or sources)
        sampled = sampled | its if run.request.sample else sampled - its
    return sampled

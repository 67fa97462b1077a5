"""History that another judge answered. It never enters this judge's line, so it is marked."""

from itertools import pairwise

import numpy as np

from core.analysis.figures import NOT_JUDGED
from core.analysis.matrix import Matrix
from core.analysis.periods import Period, Step, split_by_period
from core.domain.arrays import Mask
from core.store.preferences import time_zone
from core.store.results import judged_dialogs, judges_with_results


def judged_by_others(matrix: Matrix) -> dict[str, Mask]:
    """By judge, the rows that it has judged and the matrix's own judge has not."""
    unjudged = (matrix.by_judge == NOT_JUDGED).all(axis=1)
    if not unjudged.any():
        return {}
    others = set(judges_with_results(matrix.version.checklist_id)) - {matrix.judge}
    found = {
        judge: unjudged & np.isin(matrix.dialogs.numbers, judged_dialogs(matrix.version, judge))
        for judge in sorted(others)
    }
    return {judge: rows for judge, rows in found.items() if rows.any()}


def judge_changes(matrix: Matrix, others: dict[str, Mask], step: Step) -> list[tuple[Period, str]]:
    """The periods from which another judge did most of the judging, and which judge."""
    if not others:
        return []
    judged = {matrix.judge: (matrix.by_judge != NOT_JUDGED).any(axis=1)} | others
    dated = matrix.dialogs.dated
    periods, places = split_by_period(matrix.dialogs.started_at[dated], step, time_zone())
    counts = np.array(
        [np.bincount(places[rows[dated]], minlength=len(periods)) for rows in judged.values()]
    )
    main = [
        (periods[i], list(judged)[counts[:, i].argmax()])
        for i in np.flatnonzero(counts.any(axis=0))
    ]
    return [now for before, now in pairwise(main) if before[1] != now[1]]

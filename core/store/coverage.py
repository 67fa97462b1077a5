"""Which dialogs a judge has results for."""

import numpy as np
from sqlmodel import col, select

from core.domain.checklists import ChecklistVersion
from core.store.arrays import Numbers, fetch_numbers
from core.store.database import reading
from core.store.tables.results import JudgeRow, ResultRow


def judged_dialogs(version: ChecklistVersion, judge: str) -> Numbers:
    """By the oldest criterion that it has answered: a run asks every criterion of a dialog."""
    judge_id = select(JudgeRow.id).where(JudgeRow.name == judge).scalar_subquery()
    with reading() as session:
        for criterion_id in sorted(version.criterion_ids.values()):
            cells = (
                col(ResultRow.judge_id) == judge_id,
                col(ResultRow.criterion_id) == criterion_id,
            )
            if len(numbers := fetch_numbers(session, [ResultRow.dialog_id], *cells).ravel()):
                return numbers
    return np.zeros(0, dtype=np.int64)

"""Cut-offs fitted from labels. They change how probabilities read, not the verdicts."""

from typing import Any

from sqlmodel import Session, col, delete, select

from core.domain.checklists import ChecklistVersion
from core.store import revisions
from core.store.database import reading, writing
from core.store.tables.results import CutoffRow, JudgeRow
from core.store.verdicts import ensure_judge


def current_cutoffs(version: ChecklistVersion, judge: str) -> dict[str, float]:
    """By criterion key, for the wordings of this version."""
    with reading() as session:
        stored = cutoffs_of(session, judge)
    places = {
        c.key: (version.criterion_ids[c.key], c.fingerprint) for c in version.checklist.criteria
    }
    return {key: stored[place] for key, place in places.items() if place in stored}


def save_cutoff(version: ChecklistVersion, judge: str, key: str, value: float | None) -> None:
    """None goes back to the judge's own answers."""
    with writing() as session:
        place: dict[str, Any] = {
            "judge_id": ensure_judge(session, judge),
            "criterion_id": version.criterion_ids[key],
            "wording_fingerprint": version.checklist.criterion(key).fingerprint,
        }
        session.exec(delete(CutoffRow).filter_by(**place))
        if value is not None:
            session.add(CutoffRow(**place, value=value))
        revisions.touch(session, revisions.RESULTS)


def cutoffs_of(session: Session, judge: str) -> dict[tuple[int, str], float]:
    """By criterion id and wording fingerprint."""
    rows = session.exec(select(CutoffRow).join(JudgeRow).where(col(JudgeRow.name) == judge))
    return {(row.criterion_id, row.wording_fingerprint): row.value for row in rows}

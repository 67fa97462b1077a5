"""Whole results, with their reasons, quotes and labels, for the dialogs in view."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from sqlmodel import col, select

from core.domain.checklists import ChecklistVersion, Criterion, Wording
from core.domain.declining import why_declined
from core.domain.verdicts import Fault, Label, Result, Verdict
from core.store.cutoffs import cutoffs_of
from core.store.database import in_batches, reading
from core.store.dialog_rows import SPEAKER_BITS
from core.store.labels import current_labels
from core.store.tables.dialogs import DialogRow
from core.store.tables.results import BasisRow, JudgeRow, ResultRow, VerdictRow


def load_results(
    version: ChecklistVersion, judge: str, numbers: Iterable[int]
) -> Iterator[dict[str, Result]]:
    """For each dialog in turn, a result for every criterion key, judged or not.

    A verdict's answer has any fitted cut-off applied. Outcomes come from `core.analysis.matrix`.
    """
    ids = {c.key: version.criterion_ids[c.key] for c in version.checklist.criteria}
    query = (
        select(  # type: ignore[call-overload]
            ResultRow.dialog_id,
            ResultRow.criterion_id,
            ResultRow.fault,
            ResultRow.fault_detail,
            BasisRow.wording,
            BasisRow.wording_fingerprint,
            VerdictRow.body,
            VerdictRow.created_at,
            DialogRow.speakers,
        )
        .select_from(ResultRow)
        .join(BasisRow)
        .join(DialogRow, DialogRow.id == ResultRow.dialog_id)
        .outerjoin(VerdictRow, VerdictRow.id == ResultRow.verdict_id)
        .where(col(ResultRow.criterion_id).in_(ids.values()))
    )
    with reading() as session:
        judge_id = session.exec(select(JudgeRow.id).where(JudgeRow.name == judge)).first()
        cutoffs = cutoffs_of(session, judge)
    for batch in in_batches([int(number) for number in numbers], 500):
        wanted = query.where(ResultRow.judge_id == judge_id, col(ResultRow.dialog_id).in_(batch))
        with reading() as session:
            rows = {(r[0], r[1]): r for r in session.connection().execute(wanted)}
        labels = current_labels(version, batch)
        for number in batch:
            yield {
                criterion.key: _as_result(
                    number,
                    criterion,
                    judge,
                    rows.get((number, ids[criterion.key])),
                    labels.get((number, criterion.key)),
                    cutoffs,
                )
                for criterion in version.checklist.criteria
            }


def _as_result(
    number: int,
    criterion: Criterion,
    judge: str,
    row: Any,
    label: Label | None,
    cutoffs: dict[tuple[int, str], float],
) -> Result:
    """As in the matrix, a verdict on a question that the judge declines is left out."""
    key, role = criterion.key, criterion.about.role
    if row is None:
        return Result(dialog_number=number, criterion=key, label=label)
    declined = why_declined(judge, criterion)
    if declined and (role is None or row.speakers & SPEAKER_BITS[role]):
        return Result(dialog_number=number, criterion=key, fault=declined, label=label)
    wording = _wording(row.wording)
    if why_declined(judge, wording) and row.wording_fingerprint != criterion.fingerprint:
        return Result(dialog_number=number, criterion=key, label=label)
    verdict = Verdict.model_validate_json(row.body) if row.body else None
    cutoff = cutoffs.get((row.criterion_id, row.wording_fingerprint))
    return Result(
        dialog_number=number,
        criterion=key,
        verdict=verdict and verdict.with_cutoff(cutoff),
        wording=wording,
        judged_at=row.created_at,
        fault=Fault(row.fault) if row.fault else None,
        fault_detail=row.fault_detail or "",
        label=label,
    )


@lru_cache(maxsize=256)
def _wording(definition: str) -> Wording:
    return Wording.model_validate_json(definition)

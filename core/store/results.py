"""Reading results, as compact arrays or whole, and the cut-offs fitted for them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, case, cast
from sqlmodel import Session, col, delete, select

from core.domain.arrays import SPEAKER_BITS, Numbers, positions_in
from core.domain.checklists import Answer, ChecklistVersion, Criterion, Wording
from core.domain.declining import why_declined
from core.domain.verdicts import Fault, JudgedUnder, Label, Result, Verdict
from core.store import answer_codes, revisions
from core.store.arrays import fetch_numbers
from core.store.database import in_batches, reading, writing
from core.store.labels import current_labels
from core.store.tables.checklists import CriterionRow, CriterionWordingRow
from core.store.tables.dialogs import DialogRow
from core.store.tables.results import CutoffRow, JudgedUnderRow, JudgeRow, ResultRow, VerdictRow
from core.store.verdicts import ensure_judge

# A result travels as one number: dialog, then basis, then two bits of answer.
_JUDGED_UNDER_BITS = 24


@dataclass(frozen=True)
class ResultArrays:
    """Dialogs × criteria. Answers are `answer_codes`, with any fitted cut-off applied."""

    answers: NDArray[np.int8]
    judged_under_ids: NDArray[np.int32]
    judged_under: dict[int, JudgedUnder]
    # By criterion key and wording fingerprint: the verdict that passed under that wording.
    passing: dict[tuple[str, str], Answer]


def result_arrays(version: ChecklistVersion, judge: str, numbers: Numbers) -> ResultArrays:
    criteria = version.checklist.criteria
    wordings = (
        select(CriterionRow.key, CriterionWordingRow)
        .join(CriterionWordingRow)
        .where(CriterionRow.checklist_id == version.checklist_id)
    )
    with reading() as session:
        stamps = tuple(revisions.stamp(session, s) for s in (revisions.DIALOGS, revisions.RESULTS))
    ids = tuple(version.criterion_ids[criterion.key] for criterion in criteria)
    answers = np.full((len(numbers), len(criteria)), answer_codes.MISSING, dtype=np.int8)
    judged_under_ids = np.zeros(answers.shape, dtype=np.int32)
    for column, packed in enumerate(_packed_columns(judge, ids, stamps)):
        positions, present = positions_in(packed >> (_JUDGED_UNDER_BITS + 2), numbers)
        answers[present, column] = packed[positions] & 3
        judged_under_ids[present, column] = (packed[positions] >> 2) & (2**_JUDGED_UNDER_BITS - 1)
    # Read after the results, so that every basis they name is already there.
    identity = (
        JudgedUnderRow.wording_fingerprint,
        JudgedUnderRow.policy_fingerprint,
        JudgedUnderRow.prompt_version,
    )
    with reading() as session:
        judged_under = {
            number: JudgedUnder(wording, policy, prompt, _is_declined(judge, definition))
            for number, definition, wording, policy, prompt in session.exec(
                select(JudgedUnderRow.id, JudgedUnderRow.wording, *identity)  # type: ignore[call-overload]
            )
        }
        passing = {
            (key, row.wording_fingerprint): Answer(row.passing_verdict)
            for key, row in session.exec(wordings)
        }
    return ResultArrays(answers, judged_under_ids, judged_under, passing)


def judges_with_results(checklist_id: int) -> list[str]:
    criteria = select(CriterionRow.id).where(CriterionRow.checklist_id == checklist_id)
    any_result = select(ResultRow.dialog_id).where(
        ResultRow.judge_id == JudgeRow.id, col(ResultRow.criterion_id).in_(criteria)
    )
    with reading() as session:
        return list(session.exec(select(JudgeRow.name).where(any_result.exists()).order_by("name")))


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
            JudgedUnderRow.wording,
            JudgedUnderRow.wording_fingerprint,
            VerdictRow.body,
            VerdictRow.created_at,
            DialogRow.speakers,
        )
        .select_from(ResultRow)
        .join(JudgedUnderRow)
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


@lru_cache(maxsize=4096)
def _is_declined(judge: str, definition: str) -> bool:
    return why_declined(judge, Wording.model_validate_json(definition)) is not None


@lru_cache(maxsize=3)
def _packed_columns(
    judge: str, criterion_ids: tuple[int, ...], stamps: tuple[str, ...]
) -> list[Numbers]:
    columns = []
    with reading() as session:
        judge_id = session.exec(select(JudgeRow.id).where(JudgeRow.name == judge)).first()
        cutoffs = cutoffs_of(session, judge)
        for criterion_id in criterion_ids:
            fitted = [
                (
                    col(ResultRow.basis_id).in_(
                        select(JudgedUnderRow.id).where(
                            JudgedUnderRow.wording_fingerprint == wording
                        )
                    )
                    & col(ResultRow.probability).is_not(None)
                    & (col(ResultRow.answer) <= answer_codes.YES),
                    case((col(ResultRow.probability) >= cut, answer_codes.YES), else_=0),
                )
                for (criterion, wording), cut in cutoffs.items()
                if criterion == criterion_id
            ]
            answer = case(*fitted, else_=col(ResultRow.answer)) if fitted else ResultRow.answer
            dialog = cast(col(ResultRow.dialog_id), BigInteger)
            packed = (dialog * 2**_JUDGED_UNDER_BITS + ResultRow.basis_id) * 4 + answer
            of_column = (
                col(ResultRow.judge_id) == judge_id,
                col(ResultRow.criterion_id) == criterion_id,
            )
            columns.append(np.sort(fetch_numbers(session, [packed], *of_column).ravel()))
    return columns


def _as_result(
    number: int,
    criterion: Criterion,
    judge: str,
    row: Any,
    label: Label | None,
    cutoffs: dict[tuple[int, str], float],
) -> Result:
    """As in the matrix, a verdict on a question that the judge declines is left out."""
    role = criterion.about.role
    if row is None:
        return Result(criterion, dialog_number=number, label=label)
    declined = why_declined(judge, criterion)
    if declined and (role is None or row.speakers & SPEAKER_BITS[role]):
        return Result(criterion, dialog_number=number, fault=declined, label=label)
    wording = _wording(row.wording)
    if why_declined(judge, wording) and row.wording_fingerprint != criterion.fingerprint:
        return Result(criterion, dialog_number=number, label=label)
    verdict = Verdict.model_validate_json(row.body) if row.body else None
    cutoff = cutoffs.get((row.criterion_id, row.wording_fingerprint))
    return Result(
        criterion,
        dialog_number=number,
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

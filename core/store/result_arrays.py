"""A checklist's results as compact arrays: answers only, no text."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, case, cast
from sqlmodel import col, select

from core.domain.checklists import Answer, ChecklistVersion, Wording
from core.domain.declining import why_declined
from core.store import answer_codes, revisions
from core.store.arrays import Numbers, fetch_numbers, positions_in
from core.store.cutoffs import cutoffs_of
from core.store.database import reading
from core.store.tables.checklists import CriterionRow, CriterionWordingRow
from core.store.tables.results import BasisRow, JudgeRow, ResultRow

# A result travels as one number: dialog, then basis, then two bits of answer.
_BASIS_BITS = 24


@dataclass(frozen=True)
class Basis:
    wording_fingerprint: str
    policy_fingerprint: str
    prompt_version: str
    # The judge declines this wording, so what it once answered does not count.
    is_declined: bool = False


@dataclass(frozen=True)
class ResultArrays:
    """Dialogs × criteria. Answers are `answer_codes`, with any fitted cut-off applied."""

    answers: NDArray[np.int8]
    basis_ids: NDArray[np.int32]
    bases: dict[int, Basis]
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
    basis_ids = np.zeros(answers.shape, dtype=np.int32)
    for column, packed in enumerate(_packed_columns(judge, ids, stamps)):
        positions, present = positions_in(packed >> (_BASIS_BITS + 2), numbers)
        answers[present, column] = packed[positions] & 3
        basis_ids[present, column] = (packed[positions] >> 2) & (2**_BASIS_BITS - 1)
    # Read after the results, so that every basis they name is already there.
    identity = (BasisRow.wording_fingerprint, BasisRow.policy_fingerprint, BasisRow.prompt_version)
    with reading() as session:
        bases = {
            number: Basis(wording, policy, prompt, _is_declined(judge, definition))
            for number, definition, wording, policy, prompt in session.exec(
                select(BasisRow.id, BasisRow.wording, *identity)  # type: ignore[call-overload]
            )
        }
        passing = {
            (key, row.wording_fingerprint): Answer(row.passing_verdict)
            for key, row in session.exec(wordings)
        }
    return ResultArrays(answers, basis_ids, bases, passing)


def judges_with_results(checklist_id: int) -> list[str]:
    criteria = select(CriterionRow.id).where(CriterionRow.checklist_id == checklist_id)
    any_result = select(ResultRow.dialog_id).where(
        ResultRow.judge_id == JudgeRow.id, col(ResultRow.criterion_id).in_(criteria)
    )
    with reading() as session:
        return list(session.exec(select(JudgeRow.name).where(any_result.exists()).order_by("name")))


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
                        select(BasisRow.id).where(BasisRow.wording_fingerprint == wording)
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
            packed = (dialog * 2**_BASIS_BITS + ResultRow.basis_id) * 4 + answer
            of_column = (
                col(ResultRow.judge_id) == judge_id,
                col(ResultRow.criterion_id) == criterion_id,
            )
            columns.append(np.sort(fetch_numbers(session, [packed], *of_column).ravel()))
    return columns

"""Results as the judge gave them, as compact arrays or whole, and the cut-offs fitted for them.

What counts is decided in `core.results.loader`.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, ColumnElement, bindparam, cast
from sqlmodel import Session, col, delete, func, select

from core.domain.arrays import Numbers
from core.domain.checklists import Answer, ChecklistVersion, Criterion, Wording
from core.domain.records import AnswerColumn, Cutoffs
from core.domain.verdicts import Fault, JudgedUnder, Result, Verdict
from core.store import answer_codes, revisions
from core.store.arrays import fetch_numbers, read_once
from core.store.database import look_up, reading, writing
from core.store.labels import current_labels, current_notes
from core.store.tables.checklists import CriterionRow, CriterionWordingRow
from core.store.tables.results import CutoffRow, JudgedUnderRow, JudgeRow, ResultRow, VerdictRow
from core.store.verdicts import ensure_judge

# A result travels as one number: dialog, then what it was judged under, then two bits of answer.
_JUDGED_UNDER_BITS = 24
# A probability travels as a whole number too. A power of two loses none of its digits.
_PROBABILITY_SCALE = 2.0**62
_CUTOFFS = select(CutoffRow).join(JudgeRow).where(JudgeRow.name == bindparam("judge"))


class _StoredColumn(NamedTuple):
    """A dialog's place is its number less `offset`. The first and last places hold no result."""

    offset: int
    answers: NDArray[np.int8]
    probabilities: NDArray[np.float64]
    judged_under_ids: NDArray[np.int32]

    def of(self, numbers: Numbers) -> tuple[Any, Any, Any]:
        places = np.clip(numbers - self.offset, 0, len(self.answers) - 1)
        chances = self.probabilities[places] if len(self.probabilities) else self.probabilities
        return self.answers[places], chances, self.judged_under_ids[places]


def answer_columns(version: ChecklistVersion, judge: str, numbers: Numbers) -> list[AnswerColumn]:
    criteria, cutoffs = version.checklist.criteria, fitted_cutoffs(version, judge)
    stamp = revisions.stamp(revisions.DIALOGS, revisions.RESULTS)
    wanted = tuple((version.criterion_ids[c.key], c.key in cutoffs) for c in criteria)
    stored = _stored_columns(judge, wanted, stamp)
    # Read after the results, so that everything they were judged under is already there.
    with reading() as session:
        passing = _passing_verdicts(session, version)
        judged_under = {
            row.id: JudgedUnder(
                row.wording_fingerprint,
                row.policy_fingerprint,
                row.prompt_version,
                _wording(row.wording),
            )
            for row in session.connection().execute(select(JudgedUnderRow))
        }
    columns = []
    for criterion, column in zip(criteria, stored, strict=True):
        by_wording = cutoffs.get(criterion.key, {}), passing[criterion.key]
        columns.append(AnswerColumn(criterion, *column.of(numbers), judged_under, *by_wording))
    return columns


def results_as_given(
    version: ChecklistVersion, judge: str, numbers: Sequence[int]
) -> list[dict[str, Result]]:
    """For each of a batch of dialogs, a result for every criterion key, judged or not."""
    criteria, ids = version.checklist.criteria, version.criterion_ids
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
        )
        .select_from(ResultRow)
        .join(JudgedUnderRow)
        .outerjoin(VerdictRow, VerdictRow.id == ResultRow.verdict_id)
        .where(_by_judge(judge), col(ResultRow.dialog_id).in_(numbers))
        .where(col(ResultRow.criterion_id).in_([ids[criterion.key] for criterion in criteria]))
    )
    with reading() as session:
        rows = {(row[0], row[1]): row[2:] for row in session.connection().execute(query)}
        passing = _passing_verdicts(session, version)
    labels, notes = current_labels(version, numbers), current_notes(version, numbers)

    def result(number: int, criterion: Criterion) -> Result:
        label, note = labels.get((number, criterion.key)), notes.get((number, criterion.key), "")
        if (row := rows.get((number, ids[criterion.key]))) is None:
            return Result(criterion, dialog_number=number, label=label, note=note)
        fault, fault_detail, wording, fingerprint, verdict, judged_at = row
        return Result(
            criterion,
            verdict=Verdict.model_validate_json(verdict) if verdict else None,
            fault=Fault(fault) if fault else None,
            fault_detail=fault_detail or "",
            label=label,
            note=note,
            dialog_number=number,
            wording=_wording(wording),
            passing_verdict=passing[criterion.key].get(fingerprint, Answer.YES),
            judged_at=judged_at,
        )

    return [{c.key: result(number, c) for c in criteria} for number in numbers]


def judges_with_results(checklist_id: int) -> list[str]:
    criteria = select(CriterionRow.id).where(CriterionRow.checklist_id == checklist_id)
    any_result = select(ResultRow.dialog_id).where(
        ResultRow.judge_id == JudgeRow.id, col(ResultRow.criterion_id).in_(criteria)
    )
    with reading() as session:
        return list(session.exec(select(JudgeRow.name).where(any_result.exists()).order_by("name")))


def judged_dialogs(version: ChecklistVersion, judge: str) -> Numbers:
    """By the oldest criterion that it has answered: a run asks every criterion of a dialog."""
    with reading() as session:
        for criterion_id in sorted(version.criterion_ids.values()):
            cells = _by_judge(judge), col(ResultRow.criterion_id) == criterion_id
            if len(numbers := fetch_numbers(session, [ResultRow.dialog_id], *cells).ravel()):
                return numbers
    return np.zeros(0, dtype=np.int64)


def fitted_cutoffs(version: ChecklistVersion, judge: str) -> Cutoffs:
    """Those of older wordings too."""
    keys = {number: key for key, number in version.criterion_ids.items()}
    found: Cutoffs = {}
    for row in look_up(_CUTOFFS, judge=judge):
        if key := keys.get(row.criterion_id):
            found.setdefault(key, {})[row.wording_fingerprint] = row.value
    return found


def current_cutoffs(version: ChecklistVersion, judge: str) -> dict[str, float]:
    """By criterion key, for the wordings of this version."""
    fitted = fitted_cutoffs(version, judge)
    present = {c.key: c.fingerprint for c in version.checklist.criteria if c.key in fitted}
    return {key: fitted[key][wording] for key, wording in present.items() if wording in fitted[key]}


def save_cutoff(version: ChecklistVersion, judge: str, key: str, value: float | None) -> None:
    """None goes back to the judge's own answers."""
    with writing() as session:
        place = cutoff_key(session, version, judge, key)
        session.exec(delete(CutoffRow).filter_by(**place))
        if value is not None:
            session.add(CutoffRow(**place, value=value))
        revisions.touch(session, revisions.RESULTS)


def cutoff_key(session: Session, version: ChecklistVersion, judge: str, key: str) -> dict[str, Any]:
    return {
        "judge_id": ensure_judge(session, judge),
        "criterion_id": version.criterion_ids[key],
        "wording_fingerprint": version.checklist.criterion(key).fingerprint,
    }


def _by_judge(judge: str) -> ColumnElement[bool]:
    judge_id = select(JudgeRow.id).where(JudgeRow.name == judge).scalar_subquery()
    return col(ResultRow.judge_id) == judge_id


def _passing_verdicts(session: Session, version: ChecklistVersion) -> dict[str, dict[str, Answer]]:
    """By criterion key and wording fingerprint."""
    query = (
        select(
            CriterionRow.key,
            CriterionWordingRow.wording_fingerprint,
            CriterionWordingRow.passing_verdict,
        )
        .join(CriterionWordingRow)
        .where(CriterionRow.checklist_id == version.checklist_id)
    )
    passing: dict[str, dict[str, Answer]] = defaultdict(dict)
    for key, fingerprint, verdict in session.exec(query):
        passing[key][fingerprint] = Answer(verdict)
    for criterion in version.checklist.criteria:
        passing[criterion.key][criterion.fingerprint] = criterion.passing_verdict
    return passing


@read_once(kept=3)
def _stored_columns(
    judge: str, wanted: tuple[tuple[int, bool], ...], stamp: str
) -> list[_StoredColumn]:
    """`wanted` has each criterion's id, and whether to read its probabilities."""
    dialog = cast(col(ResultRow.dialog_id), BigInteger)
    packed = (dialog * 2**_JUDGED_UNDER_BITS + ResultRow.basis_id) * 4 + ResultRow.answer
    scaled = func.coalesce(cast(col(ResultRow.probability) * _PROBABILITY_SCALE, BigInteger), -1)
    columns = []
    with reading() as session:
        for criterion_id, is_fitted in wanted:
            cells = _by_judge(judge), col(ResultRow.criterion_id) == criterion_id
            table = fetch_numbers(session, [packed, scaled] if is_fitted else [packed], *cells)
            columns.append(_unpacked(table[0], table[1:].ravel() / _PROBABILITY_SCALE))
    return columns


def _unpacked(packed: Numbers, chances: NDArray[np.float64]) -> _StoredColumn:
    numbers = packed >> (_JUDGED_UNDER_BITS + 2)
    offset = int(numbers.min()) - 1 if len(numbers) else 0
    places = numbers - offset
    size = places.max(initial=0) + 2
    answers, ids = np.full(size, answer_codes.MISSING, np.int8), np.zeros(size, np.int32)
    answers[places], ids[places] = packed & 3, packed >> 2 & 2**_JUDGED_UNDER_BITS - 1
    probabilities = np.full(size if len(chances) else 0, np.nan)
    if len(chances):
        probabilities[places] = np.where(chances < 0, np.nan, chances)
    return _StoredColumn(offset, answers, probabilities, ids)


@lru_cache(maxsize=4096)
def _wording(definition: str) -> Wording:
    return Wording.model_validate_json(definition)

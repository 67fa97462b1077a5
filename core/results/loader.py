"""The one loader: results as a matrix, as far as a viewer may see them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta

import numpy as np

from core.analysis import figures
from core.analysis.figures import OUTCOMES, Outcomes
from core.analysis.matrix import Matrix
from core.domain.arrays import DialogIndex, Mask, positions_in, start_of_day
from core.domain.checklists import Answer, Checklist, ChecklistVersion, Criterion
from core.domain.declining import why_declined
from core.domain.filters import DialogFilter
from core.domain.verdicts import Result, outcome_of
from core.results.dialogs import find_dialogs
from core.rights import Viewer, for_members
from core.store import answer_codes, results
from core.store.labels import current_answers
from core.store.preferences import time_zone
from core.store.results import ResultArrays, result_arrays
from core.store.verdicts import shown_policy_fingerprint

judges_with_results = for_members(results.judges_with_results)


def load_results(
    viewer: Viewer, version: ChecklistVersion, judge: str, numbers: Iterable[int]
) -> Iterator[dict[str, Result]]:
    """For each dialog in turn, a result for every criterion key, judged or not."""
    viewer.require_member()
    return results.load_results(version, judge, numbers)


def results_in(matrix: Matrix, numbers: Iterable[int]) -> Iterator[dict[str, Result]]:
    """The whole results behind some dialogs of a matrix."""
    return load_results(matrix.viewer, matrix.version, matrix.judge, numbers)


def load_matrix(
    viewer: Viewer, version: ChecklistVersion, judge: str, wanted: DialogFilter
) -> Matrix:
    dialogs = find_dialogs(viewer, wanted)
    stored = result_arrays(version, judge, dialogs.numbers)
    _withdraw_declined(stored, version.checklist.criteria, judge, dialogs)
    by_judge = np.empty(stored.answers.shape, dtype=np.int8)
    outdated = np.zeros(stored.answers.shape, dtype=bool)
    policies = policies_in_force(version.checklist, dialogs)
    for column, criterion in enumerate(version.checklist.criteria):
        by_judge[:, column] = _read_answers(stored, column, criterion)
        outdated[:, column] = ~_rests_on(stored, column, criterion, policies)
    outdated &= by_judge != figures.NOT_JUDGED
    outcomes, labelled = _with_labels(version, dialogs, by_judge)
    return Matrix(
        viewer=viewer,
        version=version,
        judge=judge,
        dialogs=dialogs,
        outcomes=outcomes,
        by_judge=by_judge,
        labelled=labelled,
        errors=stored.answers == answer_codes.ERROR,
        outdated=outdated,
        judged_under_ids=stored.judged_under_ids,
        judged_under=stored.judged_under,
    )


def declined_cells(criteria: Sequence[Criterion], judge: str, dialogs: DialogIndex) -> Mask:
    """Where the criterion's speaker is absent, it is not applicable without any judge."""
    declined = np.zeros((len(dialogs), len(criteria)), dtype=bool)
    for column, criterion in enumerate(criteria):
        if why_declined(judge, criterion):
            role = criterion.about.role
            declined[:, column] = dialogs.speaks(role) if role else True
    return declined


def policies_in_force(checklist: Checklist, dialogs: DialogIndex) -> list[tuple[str, Mask]]:
    changes = sorted({earlier.until for earlier in checklist.earlier_references})
    zone = time_zone()
    era = np.searchsorted([start_of_day(day, zone) for day in changes], dialogs.started_at, "right")
    last_days = [*(day - timedelta(days=1) for day in changes), date.max]
    return [(checklist.policy_on(day), era == number) for number, day in enumerate(last_days)]


def _withdraw_declined(
    stored: ResultArrays, criteria: Sequence[Criterion], judge: str, dialogs: DialogIndex
) -> None:
    """A verdict does not count if the judge declines its wording or the present one."""
    is_stored = stored.answers != answer_codes.MISSING
    for column, criterion in enumerate(criteria):
        if earlier := [
            number
            for number, under in stored.judged_under.items()
            if under.is_declined and under.wording_fingerprint != criterion.fingerprint
        ]:
            rows = np.isin(stored.judged_under_ids[:, column], earlier)
            stored.answers[rows, column] = answer_codes.MISSING
    stored.answers[is_stored & declined_cells(criteria, judge, dialogs)] = answer_codes.ERROR


def _read_answers(stored: ResultArrays, column: int, criterion: Criterion) -> Outcomes:
    """An answer to an older wording passes or fails by that wording's own good answer."""
    no_passes = np.zeros(max(stored.judged_under, default=0) + 1, dtype=np.int8)
    passing = stored.passing | {(criterion.key, criterion.fingerprint): criterion.passing_verdict}
    for number, under in stored.judged_under.items():
        no_passes[number] = passing.get((criterion.key, under.wording_fingerprint)) is Answer.NO
    meaning = np.full((2, answer_codes.MISSING + 1), figures.NOT_JUDGED, dtype=np.int8)
    for row, good in enumerate((Answer.YES, Answer.NO)):
        for answer, code in answer_codes.CODES.items():
            meaning[row, code] = OUTCOMES.index(outcome_of(answer, good))
    return meaning[no_passes[stored.judged_under_ids[:, column]], stored.answers[:, column]]


def _rests_on(
    stored: ResultArrays, column: int, criterion: Criterion, policies: list[tuple[str, Mask]]
) -> Mask:
    current = np.zeros(len(stored.answers), dtype=bool)
    for policy, in_force in policies:
        expected = (criterion.fingerprint, shown_policy_fingerprint(criterion, policy))
        fitting = [
            number
            for number, under in stored.judged_under.items()
            if (under.wording_fingerprint, under.policy_fingerprint) == expected
        ]
        current |= in_force & np.isin(stored.judged_under_ids[:, column], fitting)
    return current


def _with_labels(
    version: ChecklistVersion, dialogs: DialogIndex, by_judge: Outcomes
) -> tuple[Outcomes, Mask]:
    criteria = version.checklist.criteria
    columns = {criterion.key: column for column, criterion in enumerate(criteria)}
    cells = [
        (
            n,
            columns[key],
            OUTCOMES.index(outcome_of(answer, criteria[columns[key]].good_answer)),
        )
        for (n, key), answer in current_answers(version).items()
    ]
    numbers, label_columns, codes = np.array(cells, dtype=np.int64).reshape(-1, 3).T
    rows, present = positions_in(dialogs.numbers, numbers)
    outcomes, labelled = by_judge.copy(), np.zeros(by_judge.shape, dtype=bool)
    outcomes[rows, label_columns[present]] = codes[present]
    labelled[rows, label_columns[present]] = True
    return outcomes, labelled

"""Dialogs × criteria for one checklist version and one judge: what every figure starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.analysis import figures
from core.analysis.figures import OUTCOMES, Outcomes, Scores, Tally
from core.domain.arrays import DialogIndex, Mask, Numbers, positions_in, start_of_day
from core.domain.checklists import Answer, Checklist, ChecklistVersion, Criterion
from core.domain.declining import why_declined
from core.domain.filters import DialogFilter
from core.domain.verdicts import Outcome, outcome_of
from core.store import answer_codes
from core.store.dialogs import find_dialogs
from core.store.labels import current_answers
from core.store.preferences import time_zone
from core.store.results import JudgedUnder, ResultArrays, result_arrays
from core.store.verdicts import shown_policy_fingerprint


@dataclass(frozen=True)
class Matrix:
    """Each array has a row per dialog and a column per criterion. Index it to keep some rows."""

    version: ChecklistVersion
    judge: str
    dialogs: DialogIndex
    # A label counts in place of the verdict in `outcomes`; `by_judge` is the judge alone.
    outcomes: Outcomes
    by_judge: Outcomes
    labelled: Mask
    # Not judged because the attempt failed, rather than because none was made.
    errors: Mask
    # Judged under an older wording, or a reference that has since been corrected.
    outdated: Mask
    judged_under_ids: NDArray[np.int32]
    judged_under: dict[int, JudgedUnder]

    def __len__(self) -> int:
        return len(self.dialogs)

    def __getitem__(self, rows: Mask | Numbers | slice) -> "Matrix":
        names = ("dialogs", "outcomes", "by_judge", "labelled", "errors", "outdated", "basis_ids")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return self.version.checklist.criteria

    def column(self, key: str) -> int:
        return [criterion.key for criterion in self.criteria].index(key)

    def outcome(self, row: int, column: int) -> Outcome:
        return OUTCOMES[int(self.outcomes[row, column])]

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        return {c.key: figures.tally(self.outcomes[:, i]) for i, c in enumerate(self.criteria)}

    @cached_property
    def scores(self) -> Scores:
        return figures.dialog_scores(self.outcomes, self.criteria)

    @property
    def score(self) -> float | None:
        return figures.mean_score(self.scores)

    def group_scores(self, group: str) -> Scores:
        columns = [i for i, criterion in enumerate(self.criteria) if criterion.group == group]
        return figures.dialog_scores(self.outcomes[:, columns], [self.criteria[i] for i in columns])

    @property
    def critical_failures(self) -> Mask:
        return figures.critical_failures(self.outcomes, self.criteria)

    @property
    def incomplete(self) -> Mask:
        return np.asarray((self.outcomes == figures.NOT_JUDGED).any(axis=1))

    def needs_judging(self, prompt_version: str) -> Mask:
        """Cells with no verdict, or with one that today's question would not have produced."""
        older = [
            i for i, under in self.judged_under.items() if under.prompt_version != prompt_version
        ]
        unjudged = self.by_judge == figures.NOT_JUDGED
        return np.asarray(unjudged | self.outdated | np.isin(self.judged_under_ids, older))


def load_matrix(version: ChecklistVersion, judge: str, wanted: DialogFilter) -> Matrix:
    dialogs = find_dialogs(wanted)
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


def sources_in(matrix: Matrix) -> list[int]:
    return np.flatnonzero(np.bincount(matrix.dialogs.source_ids)).tolist()


def policies_in_force(checklist: Checklist, dialogs: DialogIndex) -> list[tuple[str, Mask]]:
    changes = sorted({earlier.until for earlier in checklist.earlier_references})
    zone = time_zone()
    era = np.searchsorted([start_of_day(day, zone) for day in changes], dialogs.started_at, "right")
    last_days = [*(day - timedelta(days=1) for day in changes), date.max]
    return [(checklist.policy_on(day), era == number) for number, day in enumerate(last_days)]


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

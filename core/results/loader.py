"""The one loader: what counts of the answers given, as a matrix or as whole results.

Runs, trials, the gate and the live check all read through it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.analysis import figures
from core.analysis.figures import OUTCOMES, Outcomes
from core.analysis.matrix import Matrix
from core.domain.arrays import DialogIndex, Mask, positions_in, start_of_day
from core.domain.checklists import Answer, Checklist, ChecklistVersion, Criterion, Wording
from core.domain.declining import why_declined
from core.domain.filters import DialogFilter
from core.domain.records import AnswerColumn, Cutoffs, Quoted, Records
from core.domain.verdicts import JudgedUnder, Result, outcome_of
from core.results.dialogs import StoredRecords
from core.results.rules import outside_rows, quoted_by_rule, settled_answers, settled_results
from core.rights import Viewer, for_members
from core.store import results as stored
from core.store.answer_codes import CODES, DECLINED, ERROR, MISSING, YES
from core.store.database import in_batches
from core.store.preferences import time_zone, week_start
from core.store.verdicts import shown_policy_fingerprint

Results = dict[str, Result]

judges_with_results = for_members(stored.judges_with_results)


class _Column(NamedTuple):
    """One criterion's part of the matrix, whoever answered it."""

    outcomes: Outcomes
    errors: Mask
    outdated: Mask
    judged_under_ids: NDArray[np.int32]


def load_matrix(
    viewer: Viewer,
    version: ChecklistVersion,
    judge: str,
    wanted: DialogFilter,
    records: Records | None = None,
) -> Matrix:
    records = records or StoredRecords(viewer)
    dialogs = records.find_dialogs(wanted)
    policies = policies_in_force(version.checklist, dialogs)
    criteria = version.checklist.criteria
    shape = len(dialogs), len(criteria)
    # Column after column in memory, since that is how they are filled and read.
    by_judge, ids, errors, outdated, outside = (
        np.zeros(shape, kind, order="F") for kind in (np.int8, np.int32, bool, bool, bool)
    )
    settled = settled_answers(criteria, records, dialogs)
    judged = iter(records.answer_columns(_judges_part(version), judge, dialogs.numbers))
    judged_under: dict[int, JudgedUnder] = {}
    for place, criterion in enumerate(criteria):
        if criterion.needs_judge:
            given = next(judged)
            column = _filled_by_judge(given, judge, dialogs, policies)
            judged_under |= given.judged_under
        else:
            column = _filled_without_judge(criterion, settled[criterion.key])
        by_judge[:, place], errors[:, place], outdated[:, place], ids[:, place] = column
        if criterion.only_for:
            outside[:, place] = rows = outside_rows(criterion, records, dialogs)
            by_judge[rows, place] = figures.NOT_APPLICABLE
            errors[rows, place] = outdated[rows, place] = ids[rows, place] = 0
    outcomes, labelled = _with_labels(records, version, dialogs, by_judge, outside)
    return Matrix(
        viewer=viewer,
        records=records,
        zone=time_zone(),
        version=version,
        judge=judge,
        dialogs=dialogs,
        outcomes=outcomes,
        by_judge=by_judge,
        labelled=labelled,
        errors=errors,
        outdated=outdated,
        judged_under_ids=ids,
        judged_under=judged_under,
        week_start=week_start(),
    )


def load_again(matrix: Matrix, wanted: DialogFilter) -> Matrix:
    """Other dialogs, or newer results, from where this matrix came."""
    return load_matrix(matrix.viewer, matrix.version, matrix.judge, wanted, matrix.records)


def load_results(
    viewer: Viewer,
    version: ChecklistVersion,
    judge: str,
    numbers: Iterable[int],
    records: Records | None = None,
) -> Iterator[Results]:
    """For each dialog in turn, a result for every criterion key, judged or not."""
    viewer.require_member()
    source: Records = records or StoredRecords(viewer)
    criteria, cutoffs = version.checklist.criteria, source.fitted_cutoffs(version, judge)

    def load(batch: Sequence[int]) -> list[Results]:
        rows = source.results_as_given(version, judge, batch)
        for criterion in _judges_part(version).checklist.criteria:
            declined = np.full(len(batch), why_declined(judge, criterion) is not None)
            if declined.any():
                known = source.find_dialogs(DialogFilter(numbers=tuple(batch), excluded=None))
                declined = ~np.isin(batch, known.numbers[~declined_rows(criterion, judge, known)])
            _count_results(rows, criterion, judge, cutoffs, declined)
        if any(one.only_for or not one.needs_judge for one in criteria):
            _settle(dict(zip(batch, rows, strict=True)), criteria, source)
        return rows

    return (row for batch in in_batches([int(n) for n in numbers], 500) for row in load(batch))


def results_in(matrix: Matrix, numbers: Iterable[int]) -> Iterator[Results]:
    """The whole results behind some dialogs of a matrix."""
    return load_results(matrix.viewer, matrix.version, matrix.judge, numbers, matrix.records)


def quoted_in_failures(matrix: Matrix, criterion: Criterion) -> Quoted:
    """Whose messages the judge or the rule quotes. It covers every failure, and may hold passes."""
    if criterion.needs_judge:
        return matrix.records.quoted_in_failures(matrix.version, matrix.judge, criterion)
    return quoted_by_rule(criterion, matrix.records, matrix.dialogs)


def trial_results(rows: Sequence[Results], judge: str, cutoffs: Cutoffs) -> list[Results]:
    """A trial's results as they would count once stored. It has declined before asking."""
    counted = [dict(row) for row in rows]
    for key in cutoffs:
        if having := [row for row in counted if key in row and not row[key].finding]:
            declined = np.zeros(len(having), dtype=bool)
            _count_results(having, having[0][key].criterion, judge, cutoffs, declined)
    return counted


@for_members
def trial_cutoffs(saved: ChecklistVersion, judge: str) -> Cutoffs:
    """A cut-off holds in a trial for a criterion that is worded as in the saved version."""
    cutoffs = stored.current_cutoffs(saved, judge)
    return {key: {saved.checklist.criterion(key).fingerprint: cutoffs[key]} for key in cutoffs}


def answer_column(
    criterion: Criterion, results: Sequence[Result], cutoffs: Cutoffs
) -> AnswerColumn:
    """Whole results as arrays. It tells their wordings apart, but not policies or prompts."""
    wordings: dict[Wording, int] = {}
    ids = [wordings.setdefault(one.wording or criterion, len(wordings)) for one in results]
    answers = [
        CODES[one.verdict.answer] if one.verdict else ERROR if one.fault else MISSING
        for one in results
    ]
    return AnswerColumn(
        criterion,
        np.array(answers, dtype=np.int8),
        np.array([one.verdict and one.verdict.probability for one in results], dtype=float),
        np.array(ids, dtype=np.int32),
        {n: JudgedUnder(wording.fingerprint, "", "", wording) for wording, n in wordings.items()},
        cutoffs.get(criterion.key, {}),
        {criterion.fingerprint: criterion.passing_verdict},
    )


def declined_rows(criterion: Criterion, judge: str, dialogs: DialogIndex) -> Mask:
    """Where the criterion's speaker is absent, it is not applicable without any judge."""
    is_declined = criterion.needs_judge and why_declined(judge, criterion) is not None
    role = criterion.about.role
    return dialogs.speaks(role) if is_declined and role else np.full(len(dialogs), is_declined)


def policies_in_force(checklist: Checklist, dialogs: DialogIndex) -> list[tuple[str, Mask]]:
    changes = sorted({earlier.until for earlier in checklist.earlier_references})
    zone = time_zone()
    era = np.searchsorted([start_of_day(day, zone) for day in changes], dialogs.started_at, "right")
    last_days = [*(day - timedelta(days=1) for day in changes), date.max]
    return [(checklist.policy_on(day), era == number) for number, day in enumerate(last_days)]


def _judges_part(version: ChecklistVersion) -> ChecklistVersion:
    """Verdicts from before a criterion went to a rule or a person are kept, but not read."""
    criteria = tuple(one for one in version.checklist.criteria if one.needs_judge)
    checklist = version.checklist.model_copy(update={"criteria": criteria})
    return version.model_copy(update={"checklist": checklist})


def _settle(rows: dict[int, Results], criteria: Sequence[Criterion], records: Records) -> None:
    """Puts in the results that are not a judge's to give."""
    dialogs = list(records.load_dialogs(rows))
    for dialog, settled in zip(dialogs, settled_results(criteria, dialogs), strict=True):
        row = rows[dialog.number]
        for key, result in settled.items():
            label = None if result.is_outside else row[key].label
            row[key] = replace(result, dialog_number=dialog.number, label=label, note=row[key].note)


def _counted_answers(given: AnswerColumn, judge: str, declined: Mask) -> NDArray[np.int8]:
    """The one place where cut-offs are applied and declined verdicts are withdrawn."""
    answers, present = given.answers.copy(), given.criterion.fingerprint
    for number, under in _judged_under_in(given):
        is_older = under.wording_fingerprint != present
        if is_older and under.wording and why_declined(judge, under.wording):
            answers[given.judged_under_ids == number] = MISSING
        elif (cutoff := given.cutoffs.get(under.wording_fingerprint)) is not None:
            movable = (answers <= YES) & ~np.isnan(given.probabilities)
            rows = movable & (given.judged_under_ids == number)
            np.copyto(answers, given.probabilities >= cutoff, where=rows)
    answers[declined & (given.answers != MISSING)] = DECLINED
    return answers


def _count_results(
    rows: list[Results], criterion: Criterion, judge: str, cutoffs: Cutoffs, declined: Mask
) -> None:
    """Replaces the criterion's results that do not count as they were given."""
    given = answer_column(criterion, [row[criterion.key] for row in rows], cutoffs)
    counted = _counted_answers(given, judge, declined)
    for place in np.flatnonzero(counted != given.answers).tolist():
        result, code = rows[place][criterion.key], counted[place]
        if result.verdict and code <= YES:
            moved = result.verdict.model_copy(update={"answer": result.verdict.answer.opposite})
            result = replace(result, verdict=moved)
        else:
            fault = why_declined(judge, criterion) if code == DECLINED else None
            result = Result(
                criterion,
                fault=fault,
                label=result.label,
                note=result.note,
                dialog_number=result.dialog_number,
            )
        rows[place][criterion.key] = result


def _filled_by_judge(
    given: AnswerColumn, judge: str, dialogs: DialogIndex, policies: list[tuple[str, Mask]]
) -> _Column:
    """An answer to an older wording passes or fails by that wording's own good answer."""
    criterion, ids = given.criterion, given.judged_under_ids
    answers = _counted_answers(given, judge, declined_rows(criterion, judge, dialogs))
    expected = [
        (criterion.fingerprint, shown_policy_fingerprint(criterion, p)) for p, _ in policies
    ]
    meaning = np.full((ids.max(initial=0) + 1, DECLINED + 1), figures.NOT_JUDGED, dtype=np.int8)
    current = np.zeros(len(dialogs), dtype=bool)
    for number, under in _judged_under_in(given):
        passing = given.passing.get(under.wording_fingerprint, Answer.YES)
        for answer, code in CODES.items():
            meaning[number, code] = OUTCOMES.index(outcome_of(answer, passing))
        for fingerprints, (_policy, in_force) in zip(expected, policies, strict=True):
            if fingerprints == (under.wording_fingerprint, under.policy_fingerprint):
                current |= in_force & (ids == number)
    outcomes = meaning[ids, answers]
    errors = (answers == ERROR) | (answers == DECLINED)
    return _Column(outcomes, errors, ~current & (outcomes != figures.NOT_JUDGED), ids)


def _filled_without_judge(criterion: Criterion, answers: NDArray[np.int8]) -> _Column:
    meaning = np.full(MISSING + 1, figures.NOT_JUDGED, dtype=np.int8)
    for answer, code in CODES.items():
        meaning[code] = OUTCOMES.index(outcome_of(answer, criterion.good_answer))
    never = np.zeros(len(answers), dtype=bool)
    return _Column(meaning[answers], answers == ERROR, never, never.astype(np.int32))


def _judged_under_in(given: AnswerColumn) -> list[tuple[int, JudgedUnder]]:
    numbers = np.flatnonzero(np.bincount(given.judged_under_ids)).tolist()
    return [(n, given.judged_under[n]) for n in numbers if n in given.judged_under]


def _with_labels(
    records: Records,
    version: ChecklistVersion,
    dialogs: DialogIndex,
    by_judge: Outcomes,
    outside: Mask,
) -> tuple[Outcomes, Mask]:
    criteria = version.checklist.criteria
    columns = {criterion.key: column for column, criterion in enumerate(criteria)}
    cells = [
        (n, columns[key], OUTCOMES.index(outcome_of(answer, criteria[columns[key]].good_answer)))
        for (n, key), answer in records.current_answers(version).items()
    ]
    numbers, label_columns, codes = np.array(cells, dtype=np.int64).reshape(-1, 3).T
    rows, present = positions_in(dialogs.numbers, numbers)
    outcomes, labelled = np.copy(by_judge), np.zeros_like(outside)
    counts = ~outside[rows, label_columns[present]]
    places = rows[counts], label_columns[present][counts]
    outcomes[places], labelled[places] = codes[present][counts], True
    return outcomes, labelled

"""Two sets of dialogs side by side: bot versions, periods, uploads or a field's values."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass

import numpy as np

from core.analysis.differences import Difference, compare_pairs, compare_rates
from core.analysis.figures import FAIL, NOT_JUDGED, PASS
from core.analysis.matrix import Matrix
from core.analysis.measures import Measure, measures_of
from core.analysis.people import by_person
from core.analysis.rates import Rate
from core.store.arrays import Numbers
from core.store.questions import question_keys

# Pairing reads every chat. Sets of test questions are smaller than this; months of traffic are not.
MOST_TO_PAIR = 5000
# Live customers repeat a few questions by chance. A test set repeats nearly all of them.
_SHARE_IN_COMMON = 0.8
# A few results that a re-judging missed do not make two sides incomparable.
_SHARE_ASKED_ALIKE = 0.98


@dataclass(frozen=True)
class Row:
    measure: Measure
    difference: Difference
    # The sides were judged under different wordings, so the difference may be the wording's.
    reworded: bool


@dataclass(frozen=True)
class Flip:
    """One question's result that changed, with the numbers of its two dialogs."""

    criterion: str
    before: int
    after: int


@dataclass(frozen=True)
class Comparison:
    """With `pairs`, the rows cover only the questions that both sides answered."""

    rows: list[Row]
    pairs: int
    fixed: list[Flip]
    broken: list[Flip]
    # Dialogs on both sides, as in overlapping exports. They count only as "before".
    shared: int


def compare(before: Matrix, after: Matrix) -> Comparison:
    """Both matrices are of one checklist version and judge."""
    shared = np.isin(after.dialogs.numbers, before.dialogs.numbers)
    after = after[~shared]
    old_rows, new_rows = pair_up(before, after)
    paired = len(old_rows) > 0
    if paired:
        before, after = before[old_rows], after[new_rows]
    return Comparison(
        _rows(before, after, paired),
        pairs=len(old_rows),
        fixed=_flips(before, after, FAIL, PASS) if paired else [],
        broken=_flips(before, after, PASS, FAIL) if paired else [],
        shared=int(shared.sum()),
    )


def compare_people(matrix: Matrix, field: str, one: str, other: str) -> Comparison:
    """Each is answerable only for their own failures."""
    team, people, _unattributed = by_person(matrix, field)
    before, after = (team[people.is_one_of([name])] for name in (one, other))
    return Comparison(_rows(before, after, paired=False), pairs=0, fixed=[], broken=[], shared=0)


def _rows(before: Matrix, after: Matrix, paired: bool) -> list[Row]:
    measures = measures_of(before.version.checklist)
    reworded = [_reworded(before, after, column) for column in range(len(before.criteria))]
    rows = []
    for measure in measures:
        old, new = measure.values(before), measure.values(after)
        if paired:
            difference = compare_pairs(old, new, len(measures))
        else:
            difference = compare_rates(Rate.of_scores(old), Rate.of_scores(new), len(measures))
        rows.append(Row(measure, difference, any(reworded[i] for i in measure.columns)))
    return rows


def pair_up(before: Matrix, after: Matrix) -> tuple[Numbers, Numbers]:
    """The rows of each side that answer the same questions; none unless most of a side does."""
    pairs = []
    if max(len(before), len(after)) <= MOST_TO_PAIR:
        waiting: dict[int | None, deque[int]] = defaultdict(deque)
        for row, key in enumerate(question_keys(before.dialogs.numbers)):
            waiting[key].append(row)
        for row, key in enumerate(question_keys(after.dialogs.numbers)):
            if key is not None and waiting[key]:
                pairs.append((waiting[key].popleft(), row))
    if len(pairs) < _SHARE_IN_COMMON * min(len(before), len(after)):
        pairs = []
    old_rows, new_rows = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return old_rows, new_rows


def _reworded(before: Matrix, after: Matrix, column: int) -> bool:
    old, new = _wordings(before, column), _wordings(after, column)
    if not old or not new:
        return False
    alike = sum(min(old[asked] / old.total(), new[asked] / new.total()) for asked in old)
    return alike < _SHARE_ASKED_ALIKE


def _wordings(side: Matrix, column: int) -> Counter[tuple[str, str]]:
    """How many of a criterion's results rest on each wording and prompt."""
    counts = np.bincount(side.basis_ids[side.by_judge[:, column] != NOT_JUDGED, column])
    found: Counter[tuple[str, str]] = Counter()
    for number in np.flatnonzero(counts).tolist():
        basis = side.bases[number]
        found[basis.wording_fingerprint, basis.prompt_version] += int(counts[number])
    return found


def _flips(before: Matrix, after: Matrix, was: int, became: int) -> list[Flip]:
    columns, rows = np.nonzero(((before.outcomes == was) & (after.outcomes == became)).T)
    old, new = before.dialogs.numbers.tolist(), after.dialogs.numbers.tolist()
    cells = zip(columns.tolist(), rows.tolist(), strict=True)
    return [Flip(before.criteria[column].key, old[row], new[row]) for column, row in cells]

"""Which dialogs of two sides answer the same questions."""

from collections import defaultdict

import numpy as np

from core.analysis.matrix import Matrix
from core.results.retests import SHARE_IN_COMMON, all_failed, has_failure, is_test
from core.store.arrays import Numbers
from core.store.dialogs import dialog_titles
from core.store.questions import question_keys

# Pairing reads every chat. Sets of test questions are smaller than this; months of traffic are not.
_MOST_TO_PAIR = 5000


def pair_up(before: Matrix, after: Matrix) -> tuple[Numbers, Numbers]:
    """The rows of each side that answer the same questions; none unless most of a side does."""
    smaller = min(before, after, key=len)
    pairs: list[tuple[int, int]] = []
    if len(smaller) and (len(smaller) <= _MOST_TO_PAIR or is_test(smaller) or all_failed(before)):
        old, new = _rows_by_question(before), _rows_by_question(after)
        alike = [(old[key], rows) for key, rows in new.items() if key in old]
        if sum(min(map(len, sides)) for sides in alike) >= SHARE_IN_COMMON * len(smaller):
            pairs = _pairs(before, after, alike)
    old_rows, new_rows = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    order = np.argsort(new_rows)
    return old_rows[order], new_rows[order]


def _rows_by_question(side: Matrix) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for row, key in enumerate(question_keys(side.dialogs.numbers)):
        if key is not None:
            rows[key].append(row)
    return rows


def _pairs(
    before: Matrix, after: Matrix, alike: list[tuple[list[int], list[int]]]
) -> list[tuple[int, int]]:
    """Where several customers asked the same, a retest must meet the dialog that it repeats."""
    repeated = [sides for sides in alike if max(map(len, sides)) > 1]
    old_titles = _titles(before, [row for old, _new in repeated for row in old])
    new_titles = _titles(after, [row for _old, new in repeated for row in new])
    failed = has_failure(before)
    pairs = []
    for old, new in alike:
        by_title = {old_titles[row]: row for row in old if row in old_titles}
        same_id = {
            row: by_title.pop(new_titles[row]) for row in new if new_titles.get(row) in by_title
        }
        taken = set(same_id.values())
        old, new = [row for row in old if row not in taken], [r for r in new if r not in same_id]
        if len(failures := [row for row in old if failed[row]]) == len(new):
            old = failures
        pairs += [*zip(same_id.values(), same_id, strict=True), *zip(old, new, strict=False)]
    return pairs


def _titles(side: Matrix, rows: list[int]) -> dict[int, str]:
    row_of = dict(zip(side.dialogs.numbers[rows].tolist(), rows, strict=True))
    return {row_of[number]: title for number, title in dialog_titles(row_of).items()}

"""Results as they count for each agent, who is never blamed for the bot or a colleague."""

from dataclasses import replace

import numpy as np

from core.analysis.figures import FAIL, NOT_APPLICABLE
from core.analysis.matrix import Matrix
from core.domain.checklists import About
from core.domain.dialogs import Role
from core.domain.fields import ComputedField
from core.store.arrays import Numbers, positions_in
from core.store.fields import FieldColumn, field_column, spellings
from core.store.quoted import quoted_in_failures

_NOBODY = 0


def names_people(field: str, numbers: Numbers) -> bool:
    """True of the assignee, and of a file's own column that mostly holds assignees' names."""
    if field == ComputedField.ASSIGNEE:
        return True
    column = field_column(field, numbers)
    people = field_column(ComputedField.ASSIGNEE, numbers).present_values()
    return bool(column.is_one_of(people).sum() * 2 > np.count_nonzero(column.codes))


def by_person(matrix: Matrix, field: str = ComputedField.ASSIGNEE) -> tuple[Matrix, FieldColumn]:
    """A row for each dialog and person answerable for it, and whose each row is.

    A failure belongs to the author of the quoted message, else to the assignee; for anyone else
    it is not applicable, as are criteria about the bot or the customer. A quoted colleague shares
    the dialog's passes, so that they are not scored on a failure alone.
    """
    assigned = field_column(field, matrix.dialogs.numbers)
    left_to_the_bot = matrix.dialogs.speaks(Role.BOT) & ~matrix.dialogs.speaks(Role.AGENT)
    assignees = np.where(left_to_the_bot, _NOBODY, assigned.codes)
    code_of = {name: code for code, name in enumerate(assigned.values)}
    personal = np.array([c.about in (About.AGENT, About.DIALOG) for c in matrix.criteria], bool)
    owners = np.repeat(assignees.astype(np.int32)[:, None], len(matrix.criteria), axis=1)
    for column in np.flatnonzero(personal).tolist():
        rows, authors = _quoted_failures(matrix, column, code_of)
        owners[rows, column] = authors
    rows, columns = np.nonzero((owners != assignees[:, None]) & (owners != _NOBODY))
    guest_rows, guests = np.divmod(
        np.unique(rows * len(code_of) + owners[rows, columns]), len(code_of)
    )
    rows = np.concatenate([np.flatnonzero(assignees), guest_rows])
    people = np.concatenate([assignees[assignees != _NOBODY], guests])
    shared = matrix[rows]
    not_theirs = ~personal | ((shared.outcomes == FAIL) & (owners[rows] != people[:, None]))
    outcomes = np.where(not_theirs, np.int8(NOT_APPLICABLE), shared.outcomes)
    return replace(shared, outcomes=outcomes), FieldColumn(people, list(code_of))


def _quoted_failures(
    matrix: Matrix, column: int, code_of: dict[str, int]
) -> tuple[Numbers, Numbers]:
    """Rows whose failure has a quote, and its author's code. New names are added to `code_of`."""
    quoted = quoted_in_failures(matrix.version, matrix.judge, matrix.criteria[column])
    merged = spellings()
    names = (merged.get(author, author) if author else "" for author in quoted.authors)
    codes = np.array([code_of.setdefault(name, len(code_of)) for name in names], dtype=np.int64)
    # Where a person overruled a pass, the judge's quote shows nothing about the failure.
    failed = (matrix.outcomes[:, column] == FAIL) & (matrix.by_judge[:, column] == FAIL)
    rows = np.flatnonzero(failed)
    positions, present = positions_in(quoted.numbers, matrix.dialogs.numbers[rows])
    return rows[present], codes[quoted.codes[positions]]

"""Critical failures as a to-do list: new, confirmed, false alarm, handled."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.analysis.figures import FAIL
from core.analysis.matrix import Matrix
from core.domain.arrays import Mask, Numbers
from core.store.labels import handled_dialogs
from core.translations import _, pgettext


class Status(StrEnum):
    NEW = "new"
    CONFIRMED = "confirmed"
    FALSE_ALARM = "false_alarm"
    HANDLED = "handled"

    @property
    def words(self) -> str:
        return {
            Status.NEW: pgettext("failure", "New"),
            Status.CONFIRMED: pgettext("failure", "Confirmed"),
            Status.FALSE_ALARM: _("False alarm"),
            Status.HANDLED: pgettext("failure", "Handled"),
        }[self]


STATUSES = tuple(Status)
OPEN = (Status.NEW, Status.CONFIRMED)


@dataclass(frozen=True)
class ToDoList:
    """Cells of a matrix, the newest dialog first. `codes` are positions in STATUSES."""

    rows: Numbers
    columns: Numbers
    codes: Numbers

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, items: Mask | slice) -> "ToDoList":
        return ToDoList(self.rows[items], self.columns[items], self.codes[items])

    def having(self, *statuses: Status) -> "ToDoList":
        return self[np.isin(self.codes, [STATUSES.index(status) for status in statuses])]

    def status(self, row: int, column: int) -> Status | None:
        found = self.codes[(self.rows == row) & (self.columns == column)]
        return STATUSES[found[0]] if len(found) else None


def to_do_list(matrix: Matrix) -> ToDoList:
    """Confirmed and false alarm are read from people's answers, wherever those were given."""
    critical = np.array([criterion.critical for criterion in matrix.criteria], dtype=bool)
    failed = matrix.outcomes == FAIL
    rows, columns = np.nonzero((failed | (matrix.by_judge == FAIL)) & critical)
    order = np.argsort(-matrix.dialogs.started_at[rows], kind="stable")
    rows, columns = rows[order], columns[order]
    handled = np.zeros(len(rows), dtype=bool)
    for column in np.flatnonzero(critical).tolist():
        numbers = handled_dialogs(matrix.version, matrix.criteria[column].key)
        handled |= (columns == column) & np.isin(matrix.dialogs.numbers[rows], numbers)
    rules = {
        Status.FALSE_ALARM: ~failed[rows, columns],
        Status.HANDLED: handled,
        Status.CONFIRMED: matrix.labelled[rows, columns],
    }
    codes = [STATUSES.index(status) for status in rules]
    return ToDoList(
        rows, columns, np.select(list(rules.values()), codes, STATUSES.index(Status.NEW))
    )

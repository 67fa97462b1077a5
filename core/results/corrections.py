"""What people say of results: their own answers, and critical failures as a to-do list."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.analysis.figures import FAIL
from core.analysis.matrix import Matrix
from core.domain.arrays import Mask, Numbers
from core.domain.checklists import Answer, ChecklistVersion
from core.domain.verdicts import Label, LabelOrigin
from core.rights import Viewer, for_members
from core.store.labels import (
    current_labels,
    handled_dialogs,
    save_labels,
    set_handled,
    withdraw_label,
)
from core.translations import _, pgettext

withdraw_answer = for_members(withdraw_label)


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


STATUSES = tuple(Status)
OPEN = (Status.NEW, Status.CONFIRMED)


def save_answer(
    viewer: Viewer, version: ChecklistVersion, number: int, key: str, answer: Answer, note: str
) -> None:
    """It counts in place of the judge's."""
    viewer.require_member()
    save_labels(version, [_correction(viewer, number, key, answer, note.strip())])


def set_status(
    viewer: Viewer, version: ChecklistVersion, key: str, numbers: Sequence[int], status: Status
) -> None:
    """Confirming or denying a failure is a person's answer, so it counts in every score."""
    viewer.require_member()
    set_handled(version, key, numbers, status is Status.HANDLED, viewer.name)
    if status is Status.NEW:
        for number in numbers:
            withdraw_label(version, number, key)
        return
    good = version.checklist.criterion(key).good_answer
    answer = good if status is Status.FALSE_ALARM else good.opposite
    earlier = current_labels(version)
    if status is Status.HANDLED:
        # Handling a failure is no answer to the question, but it does undo "false alarm".
        numbers = [number for number in numbers if (number, key) in earlier]
    labels = [
        _correction(viewer, number, key, answer, label.note if label else "")
        for number in numbers
        if (label := earlier.get((number, key))) is None or label.answer is not answer
    ]
    save_labels(version, labels)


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


def _correction(viewer: Viewer, number: int, key: str, answer: Answer, note: str) -> Label:
    return Label(
        dialog_number=number,
        criterion=key,
        answer=answer,
        origin=LabelOrigin.CORRECTION,
        note=note,
        author=viewer.name,
    )

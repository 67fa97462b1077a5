"""What people say of results: their own answers, and the status of a critical failure."""

from collections.abc import Sequence

from core.domain.checklists import Answer, ChecklistVersion
from core.domain.verdicts import Label, LabelOrigin
from core.results.critical import Status
from core.rights import Viewer, for_members
from core.store.labels import current_labels, save_labels, set_handled, withdraw_label

withdraw_answer = for_members(withdraw_label)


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


def _correction(viewer: Viewer, number: int, key: str, answer: Answer, note: str) -> Label:
    return Label(
        dialog_number=number,
        criterion=key,
        answer=answer,
        origin=LabelOrigin.CORRECTION,
        note=note,
        author=viewer.name,
    )

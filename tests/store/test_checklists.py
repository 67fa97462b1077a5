import pytest

from core.domain.base import RefusedError
from core.store.checklists import EditConflictError, list_versions, load_version, save_checklist
from tests.support.stored import criterion, store_checklist


def edited(version, **changes):
    return save_checklist(version.checklist.model_copy(update=changes), based_on=version)


def test_only_a_change_makes_a_version_and_earlier_ones_stay():
    first = store_checklist(criterion("polite"))
    assert store_checklist(criterion("polite")).number == 1
    second = store_checklist(criterion("polite", weight=2))
    assert [version.number for version in list_versions(first.checklist_id)] == [2, 1]
    assert load_version(first.checklist_id, 1).checklist == first.checklist
    assert second.criterion_ids == first.criterion_ids


def test_the_second_of_two_editors_is_stopped():
    opened = store_checklist(criterion("polite"))
    edited(opened, description="First editor")
    with pytest.raises(EditConflictError):
        edited(opened, description="Second editor")
    assert load_version(opened.checklist_id).checklist.description == "First editor"


def test_a_rename_cannot_take_another_checklists_name():
    store_checklist(criterion("polite"), name="Sales")
    with pytest.raises(RefusedError, match="already exists"):
        edited(store_checklist(criterion("polite")), name="sales")

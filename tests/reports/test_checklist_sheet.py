from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from core.authoring.files import parse_checklist
from core.domain.base import RefusedError
from core.domain.checklists import Checklist
from core.reports.checklist_sheet import checklist_workbook
from core.translations import LANGUAGES, using_language
from tests.support.checklists import checklists
from tests.support.stored import criterion


def edited(checklist, edit):
    workbook = load_workbook(BytesIO(checklist_workbook(checklist)))
    edit(workbook)
    workbook.save(file := BytesIO())
    return parse_checklist(file.getvalue(), "desk.xlsx")


@given(checklists, st.sampled_from(list(LANGUAGES)))
def test_excel_round_trip_is_lossless_from_either_language(checklist, language):
    with using_language(language):
        data = checklist_workbook(checklist)
    assert parse_checklist(data, "desk.xlsx") == checklist


def test_texts_longer_than_a_cell_come_back_whole():
    long = "Цена 😀  \n\n" * 9000 + "End."
    criteria = [criterion("a", guidance=long), criterion("b")]
    checklist = Checklist(name="Desk", reference=long, criteria=criteria)
    assert parse_checklist(checklist_workbook(checklist), "desk.xlsx") == checklist


def test_a_question_never_becomes_a_formula():
    checklist = Checklist(name="Desk", criteria=[criterion("a", question="=1+1")])
    cell = load_workbook(BytesIO(checklist_workbook(checklist)))["Criteria"]["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_rows_added_in_excel_are_read():
    def add(workbook):
        workbook["Criteria"].append(["Is the bot rude?", False])
        workbook["Checklist"].append([None, "Second line."])

    checklist = edited(Checklist(name="Desk", reference="First.", criteria=[criterion("a")]), add)
    assert [(c.key, c.good_answer) for c in checklist.criteria] == [
        ("a", "yes"),
        ("is_the_bot_rude", "no"),
    ]
    assert checklist.reference == "First.\nSecond line."


def test_a_wrong_cell_names_its_sheet_and_row():
    checklist = Checklist(name="Desk", criteria=[criterion("a")])
    with pytest.raises(RefusedError, match=r"Sheet “Criteria”, row 3: “perhaps”.*Good answer"):
        edited(checklist, lambda workbook: workbook["Criteria"].append(["Is it?", "perhaps"]))

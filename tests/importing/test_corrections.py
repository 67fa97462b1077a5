import io
from datetime import date

import pytest
from openpyxl import load_workbook

from core.domain.base import RefusedError
from core.domain.dialogs import Role
from core.importing.corrections import CorrectableUpload
from core.importing.mapping import Mapping, Meaning
from core.importing.upload import import_files, read_records
from core.reports.template import template_workbook
from core.rights import OWNER
from core.store.uploads import list_uploads
from core.translations import using_language
from tests.support.exports import as_workbook, read, said, upload

NAMES = "chat,who,text,policy\n1,Anna,Hello,30 days\n1,No,Hi,\n"


def test_a_mapping_file_answers_what_would_be_asked(tmp_path):
    mapping = tmp_path / "mapping.yaml"
    mapping.write_text("columns: {Policy: context}\nspeakers: {anna: customer, No: bot}\n")
    assert said(NAMES, mapping) == [["1", "customer: Hello", "bot: Hi"]]
    assert read(NAMES, mapping).dialogs[0].context == "30 days"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("speakers: {Anna: boss}", "speakers.Anna"),
        ("colums: {}", "colums"),
        ("a: [", "not valid YAML"),
        ("columns: {Txet: text}", "no column “Txet”"),
    ],
)
def test_a_faulty_mapping_file_is_refused(tmp_path, text, cause):
    (tmp_path / "mapping.yaml").write_text(text)
    with pytest.raises(RefusedError, match=cause):
        read(NAMES, tmp_path / "mapping.yaml")


def test_corrections_are_remembered_for_the_same_columns_but_a_new_name_is_asked():
    pending = CorrectableUpload(
        [upload(NAMES, "a.csv"), upload(NAMES.replace("1,", "2,"), "b.csv")]
    )
    with pytest.raises(RefusedError, match="could be the customer"):
        pending.store(OWNER, "Support")
    pending.correct(0, Mapping(speakers={"No": Role.AGENT}, other_speakers=Role.CUSTOMER))
    assert pending.store(OWNER, "Support", undated=date(2026, 3, 1)).new == 2

    next_week = "TEXT;Who;Chat;Policy\nHello;Mei;5;\nHi;No;5;\n"
    assert said(next_week) == [["5", "customer: Hello", "agent: Hi"]]
    with pytest.raises(RefusedError, match="“Mei”, “Jon”"):
        read(next_week.replace("No", "Jon"))

    pending = CorrectableUpload([upload(next_week)])
    pending.drop_corrections(0)
    assert pending.first_obstacle() == 0


def test_a_refused_file_stores_nothing_of_the_others():
    good = upload("dialog_id,role,text\n1,bot,Hi\n", "good.csv")
    with pytest.raises(RefusedError, match=r"bad\.csv"):
        import_files(OWNER, [good, upload(NAMES, "bad.csv")], "Support")
    assert list_uploads() == []


def test_unknown_columns_can_be_given_their_meanings():
    pending = CorrectableUpload([upload("k,x,y\n1,Hello,Hi\n")])
    assert pending.first_obstacle() == 0
    pending.correct(0, Mapping(layout="turns"))
    pending.correct(0, Mapping(columns={"x": Meaning.QUESTION, "y": Meaning.ANSWER}))
    (dialog,) = pending.dialogs
    assert [(m.role, m.text) for m in dialog.messages] == [("customer", "Hello"), ("bot", "Hi")]


def test_a_note_stays_a_note_when_its_author_is_given_a_role():
    pending = CorrectableUpload(
        [upload("chat,author,private,text\n1,Mei,0,A\n1,Jon,1,B\n1,Jon,0,C\n")]
    )
    pending.correct(0, Mapping(speakers={"Jon": Role.AGENT}))
    (dialog,) = pending.dialogs
    assert [message.role for message in dialog.messages] == ["customer", "system", "agent"]


def test_sheets_with_the_same_columns_are_all_read_until_one_is_chosen():
    header = ["dialog_id", "role", "text"]
    book = as_workbook(March=[header, [1, "user", "Hi"]], April=[header, [2, "user", "Hello"]])
    pending = CorrectableUpload([upload(book)])
    assert len(pending.dialogs) == 2
    pending.correct(0, Mapping(sheet="April"))
    assert [dialog.id for dialog in pending.dialogs] == ["2"]


def test_records_from_a_service_read_as_a_file_of_them_would():
    trace = {"id": "t1", "sessionId": "s1", "input": {"question": "Hi"}, "output": "Hello"}
    (dialog,) = read_records([trace]).dialogs
    assert (dialog.id, [message.text for message in dialog.messages]) == ("s1", ["Hi", "Hello"])


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_template_reads_once_it_is_filled_in(language):
    with using_language(language):
        book = load_workbook(io.BytesIO(template_workbook()))
    sheet = book.worksheets[0]
    roles = sheet.data_validations.dataValidation[0].formula1.strip('"').split(",")
    sheet["A2"], sheet["D2"], sheet["E2"], sheet["F2"] = "007", "16.03.2026 09:14", "Mei", "Refund"
    for row, role in enumerate(roles, 2):
        sheet[f"B{row}"], sheet[f"C{row}"] = role, "Hello"
    saved = io.BytesIO()
    book.save(saved)
    result = read(saved.getvalue())
    (dialog,) = result.dialogs
    assert [message.role for message in dialog.messages] == list(Role)
    assert (dialog.id, dialog.started_at.day, dialog.messages[0].author) == ("007", 16, "Mei")
    assert (list(dialog.fields.values()), result.warnings) == (["Refund"], [])

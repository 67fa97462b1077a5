from datetime import datetime, timedelta
from io import BytesIO

import pytest
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from core.domain.filters import DialogFilter
from core.domain.verdicts import Fault, Quote, Verdict
from core.importing.upload import read_dialogs
from core.reports import table
from core.reports.template import questions_workbook
from core.reports.workbook import report_workbook
from core.results.loader import load_matrix
from core.rights import OWNER
from core.translations import using_language
from tests.support.command import chatcheck
from tests.support.stored import (
    JUDGE,
    MONDAY,
    criterion,
    dialog,
    store_checklist,
    store_dialogs,
    store_results,
)
from tests.support.team import RUDE, chats_of

SHEETS = ["Summary", "Matrix", "Failures", "Trends", "Breakdown", "Data", "Dialogs", "About"]


def failure(stored, criterion):
    text = stored.messages[-1].text
    quote = Quote(message=len(stored.messages) - 1, start=0, end=len(text), text=text)
    return Verdict(answer="no", reason=text, quote=quote)


def report(version, **options):
    return report_workbook(
        load_matrix(OWNER, version, JUDGE, DialogFilter()), DialogFilter(), **options
    )


def rows(content, sheet):
    """As a spreadsheet program reads them."""
    return (
        CalamineWorkbook.from_filelike(BytesIO(content))
        .get_sheet_by_name(sheet, load_merged_cells=False)
        .to_python()
    )


@pytest.fixture
def version():
    """Two weeks of two dialogs. The last breaks a critical rule, and the first has an error."""
    made = store_checklist(criterion("safe", critical=True), criterion("polite"), target=0.9)
    dialogs = store_dialogs(
        dialog(
            f"00{n}", started_at=MONDAY + timedelta(days=7 * (n // 2)), fields={"Channel": "Web"}
        )
        for n in range(4)
    )

    def answer(stored, one):
        special = {("003", "safe"): failure(stored, one), ("000", "polite"): Fault.REFUSED}
        return special.get((stored.id, one.key), "yes")

    store_results(made, dialogs, answer)
    return made


def test_the_summary_gives_target_actual_and_previous_period_with_native_charts(version):
    book = load_workbook(BytesIO(report(version)))
    assert book.sheetnames == SHEETS
    overall = next(row for row in book["Summary"].values if row[0] == "Overall score")
    assert overall[1:7] == (0.9, 0.75, None, None, 0.5, 1)
    assert len(book["Summary"]._charts) == 2
    assert ["Results not judged", 1] in rows(report(version), "About")


def test_the_matrix_is_worst_first_and_leads_to_the_chat(version):
    book = load_workbook(BytesIO(report(version)))
    matrix = book["Matrix"]
    worst = [cell.value for cell in matrix[3]]
    assert worst == ["003", datetime(2026, 3, 9, 9), 0, "✗", "✓", "Critical failure"]
    assert (matrix.freeze_panes, matrix.auto_filter.ref) == ("B3", "A2:F6")
    assert matrix["C3"].number_format == "0.0%"
    for row in range(3, 7):
        target = matrix.cell(row, 1).hyperlink.location.split("!")[1]
        assert book["Dialogs"][target].value == matrix.cell(row, 1).value
    assert rows(report(version), "Failures")[1][2:6] == ["Is it safe?", "Yes", *["Reply 003"] * 2]


def test_a_lead_reads_whom_to_talk_to_and_can_filter_by_agent():
    chats = [*chats_of("Dora", 20, rude=12), *chats_of("Egor", 20), *chats_of("Fay", 20)]
    version = store_checklist(criterion("polite", about="agent"))
    store_results(
        version, store_dialogs(chats), lambda d, c: "no" if d.messages[1].text == RUDE else "yes"
    )
    book = load_workbook(BytesIO(report(version)))
    assert [row[0] for row in book["Summary"].values if "Talk to" in str(row[0])] == [
        "Talk to Dora: 40% in this report, where colleagues score 100%. Start with “Polite”."
    ]
    assert [row[-1] for row in book["Failures"].values] == ["Assignee", *["Dora"] * 12]
    assert [row[-1] for row in book["Matrix"].values].count("Egor") == 20


def test_the_chats_can_be_left_out(version):
    book = load_workbook(BytesIO(report(version, with_dialogs=False)))
    assert "Dialogs" not in book.sheetnames
    assert book["Matrix"]["A3"].hyperlink is None


def test_the_report_is_in_the_readers_language(version):
    with using_language("ru"):
        assert load_workbook(BytesIO(report(version))).sheetnames[:2] == ["Сводка", "Матрица"]


@pytest.mark.parametrize("text", ["=1+1", "#N/A", "a\x1b[31m\x0bb", "_x000D_", "\uffff", "007"])
def test_users_text_stays_text_on_every_sheet(text):
    version = store_checklist(criterion("key", question=text, title=text, group=text), name=text)
    stored = store_dialogs([dialog(text, "Hi", text, fields={text: text})], source="=A1")
    store_results(version, stored, failure)
    content = report(version)
    cells = [cell for sheet in load_workbook(BytesIO(content)) for row in sheet for cell in row]
    assert {cell.data_type for cell in cells} <= {"s", "n", "d"}
    assert text in rows(content, "Failures")[1][4:6]
    assert rows(content, "Dialogs")[2][4] == text


def test_text_too_long_for_a_cell_continues_below():
    text = "=" + "log 🙂 " * 12_000
    version = store_checklist(criterion("polite"))
    store_results(version, store_dialogs([dialog("1", text)]), failure)
    parts = [row[4] for row in rows(report(version), "Dialogs")[1:]]
    assert "".join(parts) == text
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 32_767


def test_rows_too_many_for_a_sheet_continue_on_another(version, monkeypatch):
    monkeypatch.setattr(table, "MOST_ROWS", 6)
    content = report(version)
    assert load_workbook(BytesIO(content)).sheetnames[5:7] == ["Data", "Data (2)"]
    assert len(rows(content, "Data")[1:] + rows(content, "Data (2)")[1:]) == 8


def test_a_checklist_that_was_never_run_still_makes_a_report():
    store_dialogs([dialog("1")])
    assert rows(report(store_checklist(criterion("polite"))), "Matrix")[-1][3] == "?"


def test_the_command_writes_the_same_workbook_and_names_what_it_cannot_find(version, tmp_path):
    out = tmp_path / "report.xlsx"
    assert chatcheck("report", out, "--checklist", "support").returncode == 0
    assert rows(out.read_bytes(), "Data") == rows(report(version), "Data")
    refused = chatcheck("report", out, "--checklist", "Sales")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "Sales" in refused.stderr


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_questions_workbook_reads_back_with_the_next_versions_answers(language, tmp_path):
    stored = store_dialogs([dialog("007", "=Price?", "No idea", context="It costs $5.")])
    with using_language(language):
        book = load_workbook(BytesIO(questions_workbook(OWNER, [stored[0].number])))
    book.active["C2"] = "It costs $5."
    book.save(tmp_path / "filled.xlsx")
    (filled,) = read_dialogs(tmp_path / "filled.xlsx").dialogs
    said = [(message.role, message.text) for message in filled.messages]
    assert said == [("customer", "=Price?"), ("bot", "It costs $5.")]
    assert (filled.id, filled.context) == ("007", "It costs $5.")


def test_a_long_id_fits_its_column():
    uuid = "3f2b8c1e-7a4d-4e0b-9c55-0d6a1f9e2b77"
    version = store_checklist(criterion("polite"))
    store_results(version, store_dialogs([dialog(uuid)]), failure)
    book = load_workbook(BytesIO(report(version)))
    for sheet in ("Matrix", "Failures", "Data", "Dialogs"):
        assert book[sheet].column_dimensions["A"].width > len(uuid)


def test_the_report_says_when_the_judge_is_of_the_bots_own_family():
    version, judge = store_checklist(criterion("polite")), "openai:gpt-6-luna"
    stored = store_dialogs([dialog("1", fields={"model": "gpt-4o"})])
    store_results(version, stored, failure, judge)
    content = report_workbook(load_matrix(OWNER, version, judge, DialogFilter()), DialogFilter())
    assert any("family" in str(row[0]) for row in rows(content, "About"))


def test_a_report_that_is_stopped_leaves_no_chats_in_temporary_files(
    version, tmp_path, monkeypatch
):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))

    def stop_halfway(done, total):
        if done == total // 2:
            assert any(folder.iterdir())
            raise InterruptedError

    with pytest.raises(InterruptedError):
        report(version, on_progress=stop_halfway)
    assert not any(folder.iterdir())

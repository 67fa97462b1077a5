"""The Excel report of a matrix, fit to forward unedited."""

from collections.abc import Callable, Sequence
from pathlib import Path

from core.analysis.matrix import Matrix
from core.analysis.selection import Listed
from core.domain.base import RefusedError
from core.domain.filters import DialogFilter
from core.reports.about_sheet import about_sheet, listed_sentence, subtitle
from core.reports.cells import as_bytes, new_book
from core.reports.dialog_sheets import (
    AwaitingSheet,
    DataSheet,
    DialogsSheet,
    FailuresSheet,
    MatrixSheet,
    id_column,
    judged_dialogs,
)
from core.reports.figure_sheets import breakdown_sheet, trends_sheet
from core.reports.numbers_sheet import numbers_sheet
from core.reports.summary_sheet import SummarySheet
from core.reports.topics_sheet import topics_sheet
from core.results.numbers import NumberField, number_fields
from core.results.trends import overview_of, trend_of
from core.settings import disk
from core.team.ranking import whom_to_coach
from core.translations import _
from core.trust.badges import criterion_trust


def report_workbook(
    matrix: Matrix,
    wanted: DialogFilter,
    *,
    with_dialogs: bool = True,
    narrowed_by: Sequence[str] = (),
    listed: Listed | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> bytes:
    """Every figure covers all of `matrix`, whichever of its dialogs are `listed`.

    `narrowed_by` words the ways in which `matrix` holds less than `wanted` finds. `on_progress`
    gets the dialogs done and their total, and may raise to stop it.
    """
    trust, overview = criterion_trust(matrix), overview_of(matrix)
    with new_book() as book:
        summary = SummarySheet(book, matrix, trust)
        ids = id_column(matrix)
        fields = [NumberField(matrix, name) for name in number_fields(matrix)]
        lists: list[MatrixSheet | FailuresSheet | AwaitingSheet]
        lists = [MatrixSheet(book, matrix, ids, fields), FailuresSheet(book, matrix, ids)]
        if matrix.awaiting.any():
            lists.append(AwaitingSheet(book, ids))
        trends = trends_sheet(book, matrix, trend_of(matrix))
        breakdown_sheet(book, matrix)
        topics_sheet(book, matrix, with_questions=with_dialogs)
        if fields:
            numbers_sheet(book, matrix, fields)
        data = DataSheet(book, matrix, ids)
        chats = DialogsSheet(book, matrix, ids) if with_dialogs else None
        numbers = set(listed.rows_of(matrix).dialogs.numbers.tolist()) if listed else None
        for done, judged in enumerate(judged_dialogs(matrix, fields)):
            on_progress(done, len(matrix))
            # Pivot tables over the Data sheet must give the same rates as the Summary.
            data.add(judged)
            if numbers is None or judged.dialog.number in numbers:
                link = chats.add(judged) if chats else None
                for one in lists:
                    one.add(judged, link)
        for sheet in (*lists, data, chats):
            if sheet:
                sheet.table.close()
        notes = [*narrowed_by, *([listed_sentence(matrix, listed)] if listed else [])]
        about = "\n".join([subtitle(matrix, wanted), *notes])
        summary.fill(about, overview, whom_to_coach(matrix, wanted), trends, fields)
        about_sheet(book, matrix, wanted, notes, trust)
        return as_bytes(book)


def write_report(
    out: Path, matrix: Matrix, wanted: DialogFilter, *, with_dialogs: bool = True
) -> None:
    disk.write_file(out, report_workbook(matrix, wanted, with_dialogs=with_dialogs))


def check_writable(out: Path) -> None:
    """Called before judging, so that a mistyped folder is found before money is spent."""
    if out.suffix.lower() != ".xlsx":
        raise RefusedError(_("The report is an Excel file; give it a name that ends in .xlsx."))
    disk.check_writable(out)

"""The report's Matrix, Failures, Data and Dialogs sheets, filled in one pass over the dialogs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from math import isnan

import numpy as np
from openpyxl import Workbook
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle

from core.analysis.marks import Mark, marks_of, rate_of, signed_name
from core.analysis.matrix import Matrix, scored_groups
from core.domain.checklists import Criterion
from core.domain.dialogs import StoredDialog
from core.domain.fields import ComputedField
from core.domain.questions import opening_question
from core.domain.verdicts import Result, Verdict
from core.reports import styles
from core.reports.numbers_sheet import as_cell, number_column
from core.reports.review_columns import answer_choices, review_headings, row_reference
from core.reports.styles import CellStyle
from core.reports.table import Column, Table
from core.results.corrections import STATUSES, Status, to_do_list
from core.results.dialogs import titles_of
from core.results.loader import results_in
from core.results.numbers import NumberField
from core.translations import _
from core.translations.rules import reason_of
from core.translations.vocabulary import (
    field_name,
    field_value,
    role_name,
)

_AS_NUMBER = {Mark.PASS: 1, Mark.FAIL: 0}


@dataclass(frozen=True)
class ReportedResult:
    criterion: Criterion
    mark: Mark
    result: Result
    remark: str
    # Of a critical failure.
    status: Status | None

    @property
    def verdict(self) -> Verdict | None:
        """None where a person overruled the judge, since its words argue the other way."""
        result = self.result
        return None if result.label and result.by_judge is not result.outcome else result.verdict

    @property
    def reason(self) -> str:
        result = self.result
        if result.label:
            return result.note or result.label.note or (self.verdict.reason if self.verdict else "")
        note = _("Note: {note}").format(note=result.note) if result.note else ""
        return f"{reason_of(result)}\n{note}".strip()


@dataclass(frozen=True)
class Judged:
    """One dialog with its row of the matrix. `started` is local, as Excel knows no zones."""

    dialog: StoredDialog
    started: datetime | None
    scores: list[float | None]
    fields: dict[str, str | None]
    # Of the number fields, as their cells hold them.
    numbers: list[float | None]
    cells: list[ReportedResult]

    @property
    def assignee(self) -> list[str | None]:
        """The cells of `_assignee_columns`."""
        name = ComputedField.ASSIGNEE
        return [self.fields[name]] if name in self.fields else []


def judged_dialogs(matrix: Matrix, number_fields: Sequence[NumberField]) -> Iterator[Judged]:
    """Worst first, a batch in memory at a time."""
    order = np.lexsort((matrix.scores, ~matrix.critical_failures.any(axis=1)))
    numbers, records = matrix.dialogs.numbers, matrix.records
    scores = [matrix.scores, *map(matrix.group_scores, scored_groups(matrix.version.checklist))]
    fields = {}
    for name in records.field_names(numbers):
        column = records.field_column(name, numbers)
        fields[name] = column.codes, [None, *(field_value(name, v) for v in column.values[1:])]
    remarks = ["", _("Older wording"), _("A person's answer")]
    remark_codes = np.where(matrix.labelled, 2, matrix.outdated)
    marks = [marks_of(criterion) for criterion in matrix.criteria]
    to_do = to_do_list(matrix)
    cells = zip(to_do.rows.tolist(), to_do.columns.tolist(), strict=True)
    statuses = {cell: STATUSES[code] for cell, code in zip(cells, to_do.codes, strict=True)}
    results = results_in(matrix, numbers[order])
    rows = iter(zip(order.tolist(), results, strict=True))
    for dialog in records.load_dialogs(numbers[order]):
        # A dialog that was deleted meanwhile is passed over.
        row, found = next(pair for pair in rows if numbers[pair[0]] == dialog.number)
        codes = zip(matrix.criteria, matrix.outcomes[row], remark_codes[row], strict=True)
        yield Judged(
            dialog,
            _local(dialog.started_at, matrix.zone),
            [_known(of_all[row]) for of_all in scores],
            {name: values[value_codes[row]] for name, (value_codes, values) in fields.items()},
            [as_cell(field, _known(field.values[row])) for field in number_fields],
            [
                ReportedResult(
                    c, marks[i][code], found[c.key], remarks[remark], statuses.get((row, i))
                )
                for i, (c, code, remark) in enumerate(codes)
            ],
        )


def _assignee_columns(matrix: Matrix) -> list[Column]:
    """So that a lead can filter a sheet down to one person. A bot's chats have none."""
    has_one = ComputedField.ASSIGNEE in matrix.records.field_names(matrix.dialogs.numbers)
    return [Column(field_name(ComputedField.ASSIGNEE), 20, styles.TEXT)] if has_one else []


class MatrixSheet:
    def __init__(
        self, book: Workbook, matrix: Matrix, dialog: Column, numbers: Sequence[NumberField]
    ) -> None:
        rules = mark_colours()
        centred, rates = CellStyle(align="center"), matrix.tallies
        columns = [
            replace(dialog, above=_("All dialogs")),
            _start_column(),
            Column(_("Score"), 10, styles.RATE, above=matrix.score),
            *(
                Column(signed_name(c), 14, centred, rules, above=rate_of(c, rates[c.key]).value)
                for c in matrix.criteria
            ),
            Column(_("Remark"), 38, styles.WRAPPED),
            *(Column(group, 13, styles.RATE) for group in scored_groups(matrix.version.checklist)),
            *(number_column(field, field_name(field.name)) for field in numbers),
            *_assignee_columns(matrix),
        ]
        self.table = Table(book, _("Matrix"), columns)
        self._critical, self._incomplete = _("Critical failure"), _("Incomplete")
        self._awaiting = Mark.AWAITING_REVIEW.words
        self._signs = {mark: mark.sign for mark in Mark}

    def add(self, one: Judged, link: str | None) -> None:
        remarks = {
            self._critical: any(c.criterion.critical and c.mark is Mark.FAIL for c in one.cells),
            self._incomplete: any(cell.mark is Mark.NOT_JUDGED for cell in one.cells),
            self._awaiting: any(cell.mark is Mark.AWAITING_REVIEW for cell in one.cells),
        } | {cell.remark: True for cell in one.cells if cell.remark}
        remark = "; ".join(words for words, holds in remarks.items() if holds)
        signs = [self._signs[cell.mark] for cell in one.cells]
        score, *groups = one.scores
        row = [one.dialog.title, one.started, score, *signs, remark, *groups, *one.numbers]
        self.table.append(row + one.assignee, link)


class FailuresSheet:
    def __init__(self, book: Workbook, matrix: Matrix, dialog: Column) -> None:
        columns = [
            dialog,
            _start_column(),
            Column(_("Question"), 34, styles.WRAPPED),
            Column(_("Critical"), 12, CellStyle(align="center", colour=styles.RED, bold=True)),
            Column(_("Reason"), 52, styles.WRAPPED),
            Column(_("Quote"), 44, styles.WRAPPED),
            Column(_("Status"), 14, styles.TEXT),
            Column(_("Remark"), 16, styles.WRAPPED),
            *_review_columns(),
            *_assignee_columns(matrix),
        ]
        self.table = Table(book, _("Failures"), columns)
        self._yes = _("Yes")

    def add(self, one: Judged, link: str | None) -> None:
        for cell in one.cells:
            if cell.mark is Mark.FAIL:
                criterion, verdict = cell.criterion, cell.verdict
                row = [
                    *(one.dialog.title, one.started, criterion.question),
                    self._yes if criterion.critical else None,
                    cell.reason or None,
                    verdict.quote.text if verdict and verdict.quote else None,
                    cell.status and cell.status.words,
                    *(cell.remark, None, None, row_reference(one.dialog, criterion)),
                    *one.assignee,
                ]
                self.table.append(row, link)


class AwaitingSheet:
    """The questions that wait for a person, to be answered here and uploaded again."""

    def __init__(self, book: Workbook, dialog: Column) -> None:
        answer, note, reference = _review_columns()
        columns = [
            dialog,
            _start_column(),
            Column(_("First message"), 44, styles.WRAPPED),
            Column(_("Question"), 44, styles.WRAPPED),
            replace(answer, printed=True),
            note,
            replace(reference, printed=False),
        ]
        self.table = Table(book, Mark.AWAITING_REVIEW.words, columns)

    def add(self, one: Judged, link: str | None) -> None:
        for cell in one.cells:
            if cell.mark is Mark.AWAITING_REVIEW:
                dialog, criterion = one.dialog, cell.criterion
                opening = opening_question((m.role, m.text) for m in dialog.messages)[:200]
                asked = f"{criterion.question}\n{criterion.guidance}".strip()
                row = [dialog.title, one.started, opening, asked, None, None]
                self.table.append([*row, row_reference(dialog, criterion)], link)


class DataSheet:
    """A row per dialog and criterion, for pivot tables: the mean of Passed is the pass rate."""

    def __init__(self, book: Workbook, matrix: Matrix, dialog: Column) -> None:
        fields = matrix.records.field_names(matrix.dialogs.numbers)
        columns = [
            Column(dialog.title, dialog.width),
            _start_column(),
            Column(_("Criterion"), 22),
            Column(_("Question"), 44),
            Column(_("Outcome"), 18),
            Column(_("Passed (1 or 0)"), 12, styles.NUMBER),
            Column(_("Reason"), 50),
            Column(_("Remark"), 16),
            *_review_columns(),
            Column(_("Group"), 14),
            *(Column(field_name(name), 18) for name in fields),
        ]
        self.table = Table(book, _("Data"), columns)
        self._outcomes = {mark: mark.words for mark in Mark}

    def add(self, one: Judged) -> None:
        title = one.dialog.title
        for cell in one.cells:
            criterion = cell.criterion
            self.table.append(
                [
                    *(title, one.started, criterion.short_name, criterion.question),
                    *(self._outcomes[cell.mark], _AS_NUMBER.get(cell.mark)),
                    *(cell.reason, cell.remark, None, None, row_reference(one.dialog, criterion)),
                    *(criterion.group, *one.fields.values()),
                ]
            )


class DialogsSheet:
    def __init__(self, book: Workbook, matrix: Matrix, dialog: Column) -> None:
        columns = [
            dialog,
            Column(_("Time"), 18, CellStyle(styles.moment_format(), "left")),
            Column(_("Speaker"), 13, styles.TEXT),
            Column(_("Author"), 20, styles.TEXT),
            Column(_("Message"), 100, styles.WRAPPED),
        ]
        self.table = Table(book, _("Dialogs"), columns)
        self._zone = matrix.zone

    def add(self, one: Judged) -> str:
        """Returns the place of the dialog's first message."""
        places = []
        for m in one.dialog.messages:
            row = [one.dialog.title, _local(m.time, self._zone), role_name(m.role), m.author]
            places.append(self.table.append([*row, m.text]))
        return places[0]


def mark_colours() -> list[Rule]:
    def coloured(mark: Mark, background: str, font: Font) -> Rule:
        sign = [f'"{mark.sign}"']
        style = DifferentialStyle(font=font, fill=styles.fill(background))
        return Rule("cellIs", operator="equal", formula=sign, dxf=style)

    return [
        coloured(Mark.PASS, styles.PALE_GREEN, Font(color="1B6B3A")),
        coloured(Mark.FAIL, styles.PALE_RED, Font(color=styles.RED, bold=True)),
        coloured(Mark.YES, styles.PALE_BLUE, Font(color=styles.INK)),
        coloured(Mark.NOT_JUDGED, styles.PALE_YELLOW, Font(color=styles.INK)),
    ]


def id_column(matrix: Matrix) -> Column:
    """As wide as the latest dialogs' ids."""
    titles = titles_of(matrix.records, matrix.dialogs.numbers[-200:].tolist()).values()
    longest = max(map(len, titles), default=0)
    return Column(_("Dialog"), min(max(longest + 4, 14), 44), styles.TEXT)


def _start_column() -> Column:
    return Column(_("Started"), 18, CellStyle(styles.moment_format(), "left"))


def _review_columns() -> list[Column]:
    answer, note, reference = review_headings()
    return [
        Column(answer, 14, choices=answer_choices(), printed=False),
        Column(note, 22),
        Column(reference, 42),
    ]


def _known(number: float) -> float | None:
    return None if isnan(number) else float(number)


def _local(moment: datetime | None, zone: tzinfo) -> datetime | None:
    return moment and moment.astimezone(zone).replace(tzinfo=None)

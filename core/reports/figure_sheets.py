"""The report's Trends and Breakdown sheets."""

from dataclasses import replace
from datetime import date

from openpyxl import Workbook
from openpyxl.formatting.rule import ColorScale, FormatObject, Rule
from openpyxl.styles import Color

from core.analysis.marks import rate_of, signed_name
from core.analysis.matrix import Kind, Matrix, Measure
from core.analysis.periods import Step
from core.analysis.rates import Change, Difference
from core.analysis.trends import Series, Trend
from core.domain.checklists import Criterion
from core.reports import styles
from core.reports.styles import CellStyle
from core.reports.table import Column, Table
from core.results.breakdown import break_down, breakdown_fields
from core.results.trends import chart_notes
from core.store.checklists import ChartNote
from core.translations import _, formats
from core.translations.vocabulary import field_name, field_value

# Where the Summary's chart finds its values.
PERIOD_COLUMN, SCORE_COLUMN, TARGET_COLUMN = 1, 3, 4


def trends_sheet(book: Workbook, matrix: Matrix, trend: Trend) -> Table:
    parts, target = trend.series[1:] + trend.signals, trend.overall.measure.target
    counted = [series for series in parts if series.measure.criterion]
    period = {Step.DAY: _("Day"), Step.WEEK: _("Week from"), Step.MONTH: _("Month from")}
    columns = [
        Column(period[trend.step], 13, CellStyle(styles.day_format(), "left")),
        Column(_("Dialogs"), 11, styles.NUMBER),
        _series_column(trend.overall),
        Column(_("Target"), 10, styles.rate_style(target, target)),
        Column(_("Likely range: from"), 12, styles.RATE),
        Column(_("Likely range: to"), 12, styles.RATE),
        Column(_("Real changes and notes"), 52, styles.WRAPPED),
        *map(_series_column, parts),
        *(
            Column(
                _("{name}: dialogs counted").format(name=series.measure.name),
                16,
                styles.NUMBER,
                printed=False,
            )
            for series in counted
        ),
    ]
    table = Table(book, _("Trends"), columns)
    notes = chart_notes(matrix.viewer, matrix.version.checklist_id)
    for place, point in enumerate(trend.overall.points):
        table.append(
            [
                point.period.first,
                trend.dialogs[place],
                point.rate.value,
                target,
                *(point.rate.interval if point.rate.count else (None, None)),
                _remarks(trend, place, notes),
                *(series.points[place].rate.value for series in parts),
                *(series.points[place].rate.count for series in counted),
            ]
        )
    _close(table)
    return table


def breakdown_sheet(book: Workbook, matrix: Matrix) -> None:
    columns = [
        Column(_("Field"), 20, styles.WRAPPED),
        Column(_("Value"), 26, styles.WRAPPED),
        Column(_("Dialogs"), 11, styles.NUMBER),
        _rate_column(_("Score")),
        Column(_("Critical failures"), 13, styles.NUMBER),
        Column(_("Against the rest"), 24, styles.WRAPPED),
        *map(_criterion_column, matrix.criteria),
    ]
    table = Table(book, _("Breakdown"), columns)
    for field in breakdown_fields(matrix):
        slices = break_down(matrix, field).slices
        # A field with one value only repeats the Summary.
        for one in slices if len(slices) > 1 else ():
            names = field_name(field), field_value(field, one.value)
            standing = one.against_the_rest.signed(one.standing)
            figures = one.dialogs, one.score.value, one.critical_failures, standing
            table.append(
                [*names, *figures, *(rate_of(c, one.tallies[c.key]).value for c in matrix.criteria)]
            )
    _close(table)


def _close(table: Table) -> None:
    """A sheet with nothing under its headings is hidden, and a program still finds it."""
    if table.rows == table.heading_row:
        table.sheet.sheet_state = "hidden"
    table.close()


def change_words(
    difference: Difference, baseline: tuple[date | None, date | None], measure: Measure
) -> str:
    words = (
        _("Real drop from {rate} ({period})")
        if difference.change is Change.WORSE
        else _("Real rise from {rate} ({period})")
    )
    if measure.kind is Kind.SIGNAL:
        words = (
            _("Rarer: it was {rate} ({period})")
            if difference.change is Change.WORSE
            else _("More common: it was {rate} ({period})")
        )
    rate, _after = difference.shown(measure.target)
    return difference.change.signed(words.format(rate=rate, period=formats.period(*baseline)))


def _series_column(series: Series) -> Column:
    if (criterion := series.measure.criterion) and criterion.signal:
        return _criterion_column(criterion)
    style = styles.rate_style(series.measure.target, *(p.rate.value for p in series.points))
    return replace(_rate_column(series.measure.name), style=style)


def _criterion_column(criterion: Criterion) -> Column:
    """A signal's share is neither good nor bad, so it is not tinted."""
    column = _rate_column(signed_name(criterion))
    return replace(column, rules=()) if criterion.signal else column


def _rate_column(title: str) -> Column:
    stops = [FormatObject("num", share) for share in (0.5, 0.85, 1)]
    colours = [Color(colour) for colour in ("F4B6B0", "FFFFFF", "CFEBD8")]
    heat = Rule("colorScale", colorScale=ColorScale(stops, colours))
    return Column(title, 14, styles.RATE, [heat])


def _remarks(trend: Trend, place: int, notes: list[ChartNote]) -> str:
    lines = [
        f"{s.measure.name}: {change_words(point.against_earlier, point.baseline, s.measure)}"
        for s in trend.series + trend.signals
        if (point := s.points[place]).flag
    ]
    reworded = _("Not comparable with earlier periods, as the wording or judging changed: {name}")
    uneven = _(
        "Not comparable with earlier periods, as the results are not equally complete: {name}"
    )
    lines += [
        (uneven if point.uneven else reworded).format(name=series.measure.name)
        for series in (trend.overall, *trend.criteria.values())
        if (point := series.points[place]).reworded or point.mixed
    ]
    # A note whose own period has no chats goes with the last one before it.
    periods = trend.periods
    end = periods[place + 1].first if periods[place + 1 :] else date.max
    lines += [
        f"{formats.day(n.day)}: {n.text}" for n in notes if periods[place].first <= n.day < end
    ]
    return "\n".join(lines)

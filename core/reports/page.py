"""A sheet that reads as one printed page: headings, paragraphs, small tables and native charts."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Any

from openpyxl import Workbook
from openpyxl.chart import BarChart, LineChart, Reference
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.hyperlink import Hyperlink

from core.reports import styles
from core.reports.cells import continued, with_value
from core.reports.styles import CellStyle

_ROWS_PER_CM = 1.9
_WIDTH_CM = 26.5


class Page:
    def __init__(
        self, book: Workbook, title: str, widths: Sequence[float], *, one_page: bool = True
    ) -> None:
        self.sheet = styles.new_sheet(book, title, one_page=True)
        self.sheet.page_setup.fitToHeight = int(one_page)
        self.sheet.sheet_view.showGridLines = False
        self.rows = 0
        self._widths = widths
        for number, width in enumerate(widths, 1):
            self.sheet.column_dimensions[get_column_letter(number)].width = width

    def title(self, text: str) -> None:
        self.paragraph(text, CellStyle(bold=True, size=18, colour=styles.TEAL, wrap=True))

    def heading(self, text: str) -> None:
        self.skip()
        self.paragraph(text, CellStyle(bold=True, size=13, wrap=True))

    def paragraph(
        self, text: str, style: CellStyle = styles.WRAPPED, to_sheet: str | None = None
    ) -> None:
        for (piece,) in continued([text]):
            cell = with_value(style.cell(self.sheet), piece)
            if to_sheet:
                cell.hyperlink = Hyperlink(ref="", location=f"{quote_sheetname(to_sheet)}!A1")
            self._append([cell], _height(piece, sum(self._widths), style))
            last = get_column_letter(len(self._widths))
            self.sheet.merged_cells.add(f"A{self.rows}:{last}{self.rows}")

    def table_heading(self, titles: Sequence[str], centred: range = range(0)) -> None:
        middle = replace(styles.HEADING, align="center")
        self.row(titles, [middle if i in centred else styles.HEADING for i in range(len(titles))])

    def row(self, values: Sequence[Any], cell_styles: Sequence[CellStyle]) -> None:
        ruled = [replace(style, ruled=True, wrap=True, vertical="center") for style in cell_styles]
        for row in continued(values):
            parts = list(zip(row, self._widths, ruled, strict=False))
            cells = [with_value(style.cell(self.sheet), value) for value, _width, style in parts]
            self._append(cells, max(_height(*part) for part in parts))

    def chart(self, heading: str, chart: Any) -> None:
        self.heading(heading)
        self.sheet.add_chart(chart, f"A{self.rows + 1}")
        self.skip(ceil(chart.height * _ROWS_PER_CM))

    def skip(self, rows: int = 1) -> None:
        for _row in range(rows):
            self._append([], 15)

    def _append(self, cells: list[Any], height: float) -> None:
        self.rows += 1
        # Excel does not fit a merged cell's row to its text.
        self.sheet.row_dimensions[self.rows].height = min(height, styles.TALLEST_ROW)
        self.sheet.append(cells)


def line_chart(sheet: Any, rows: range, labels: int, columns: Sequence[int]) -> LineChart:
    """The row above `rows` names the lines. The first stands out, and a second is dashed."""
    chart = LineChart()
    for column, colour in zip(columns, (styles.TEAL, styles.AMBER), strict=False):
        chart.add_data(
            Reference(sheet, column, rows[0] - 1, column, rows[-1]), titles_from_data=True
        )
        series = chart.series[-1]
        series.smooth = False
        series.graphicalProperties.line = LineProperties(solidFill=colour, w=24_000)
        if len(chart.series) == 1:
            series.marker.symbol, series.marker.size = "circle", 7
            series.marker.graphicalProperties = GraphicalProperties(solidFill=colour)
        else:
            series.graphicalProperties.line.dashStyle = "dash"
    chart.set_categories(Reference(sheet, labels, rows[0], labels, rows[-1]))
    chart.x_axis.number_format = styles.day_format()
    assert chart.legend
    chart.legend.position = "b"
    _as_shares(chart, 9)
    return chart


def bar_chart(sheet: Any, rows: range, labels: int, column: int) -> BarChart:
    chart = BarChart(barDir="bar", gapWidth=60)
    chart.add_data(Reference(sheet, column, rows[0], column, rows[-1]))
    chart.set_categories(Reference(sheet, labels, rows[0], labels, rows[-1]))
    chart.series[0].graphicalProperties.solidFill = styles.TEAL
    hidden = dict.fromkeys(("showSerName", "showCatName", "showLegendKey", "showPercent"), False)
    chart.dataLabels = DataLabelList(showVal=True, **hidden)
    chart.x_axis.scaling.orientation = "maxMin"
    chart.legend = None
    _as_shares(chart, 2 + 0.8 * len(rows))
    return chart


def _height(value: object, width: float, style: CellStyle) -> float:
    return style.lines(value, width) * style.size * 1.35 + 4


def _as_shares(chart: LineChart | BarChart, height: float) -> None:
    # The stubs declare a whole width; openpyxl takes any number of centimetres.
    chart.width, chart.height = _WIDTH_CM, height  # type: ignore[assignment]
    chart.roundedCorners = chart.varyColors = False
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.y_axis.scaling.min, chart.y_axis.scaling.max = 0, 1
    chart.y_axis.number_format = "0%"
    assert chart.y_axis.majorGridlines
    chart.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill=styles.RULE))

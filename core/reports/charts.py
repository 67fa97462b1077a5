"""Native Excel charts of shares, which follow the cells that they are drawn from."""

from collections.abc import Sequence
from typing import Any

from openpyxl.chart import BarChart, LineChart, Reference
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from core.reports import styles

_WIDTH_CM = 26.5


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


def _as_shares(chart: LineChart | BarChart, height: float) -> None:
    # The stubs declare a whole width; openpyxl takes any number of centimetres.
    chart.width, chart.height = _WIDTH_CM, height  # type: ignore[assignment]
    chart.roundedCorners = chart.varyColors = False
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.y_axis.scaling.min, chart.y_axis.scaling.max = 0, 1
    chart.y_axis.number_format = "0%"
    assert chart.y_axis.majorGridlines
    chart.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill=styles.RULE))

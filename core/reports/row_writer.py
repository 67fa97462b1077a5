"""Styled rows at the speed of unstyled ones.

openpyxl finds out that a value is a styled cell by raising an error, then looks its style up anew
and makes another cell, which doubles a report's time. Here each column keeps one ready cell. This
leans on openpyxl 3.1's `_values_to_row`, which is why requirements.txt stays below 3.2.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink

from core.reports import styles
from core.reports.cells import escaped
from core.reports.styles import CellStyle


class _ColumnCell:
    """As much of a cell as openpyxl's writer reads."""

    _comment = None

    def __init__(self, sheet: Any, column: int, style: CellStyle | None) -> None:
        self.parent = sheet
        self.letter = get_column_letter(column)
        self.has_style = style is not None
        self.style_id = style.cell(sheet).style_id if style else 0
        self.hyperlink: Hyperlink | None = None
        self.coordinate, self.data_type = "", "n"
        self._value: Any = None


class RowWriter:
    """Takes over `sheet.append`, after the headings. Text is always written as text."""

    def __init__(self, sheet: Any, column_looks: Sequence[CellStyle | None]) -> None:
        self._sheet = sheet
        self._cells = [_ColumnCell(sheet, n, style) for n, style in enumerate(column_looks, 1)]
        self._linked = [_ColumnCell(sheet, 1, styles.LINK), *self._cells[1:]]
        self._link: str | None = None
        sheet._values_to_row = self._row

    def write(self, values: Sequence[Any], link: str | None = None) -> None:
        self._link = link
        self._sheet.append(values)

    def _row(self, values: Sequence[Any], row: int) -> Iterator[_ColumnCell]:
        if self._link:
            self._linked[0].hyperlink = Hyperlink(ref=f"A{row}", location=self._link)
        for cell, value in zip(self._linked if self._link else self._cells, values, strict=False):
            if value is None or value == "":
                continue
            if isinstance(value, str):
                cell._value, cell.data_type = escaped(value), "s"
            else:
                cell._value, cell.data_type = value, "d" if isinstance(value, date) else "n"
            cell.coordinate = f"{cell.letter}{row}"
            yield cell

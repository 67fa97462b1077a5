"""Users' text in a spreadsheet: never a formula or an error, and never cut short."""

import re
from typing import Any

from openpyxl.cell import Cell, WriteOnlyCell

# Excel's limit is 32,767 UTF-16 units, and an emoji takes two.
CELL_UNITS = 32_767

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def escaped(text: str) -> str:
    """Characters that XML cannot hold, in the `_x001B_` form that spreadsheets read back."""
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def pieces(text: str) -> list[str]:
    """The text in as many parts as it takes for each to fit a cell."""
    if len(text) * 7 <= CELL_UNITS:
        return [text]
    parts, start = [], 0
    while start < len(text):
        length = CELL_UNITS
        while (excess := _units(text[start : start + length]) - CELL_UNITS) > 0:
            length = min(length, len(text) - start) - max(excess // 7, 1)
        parts.append(text[start : start + length])
        start += length
    return parts


def text_cell(sheet: Any, text: str) -> Cell:
    """For `sheet.append`. The text must fit: see `pieces`."""
    cell: Cell = WriteOnlyCell(sheet, escaped(text))
    # openpyxl would take "=..." for a formula and "#N/A" for an error.
    cell.data_type = "s"
    return cell


def _units(text: str) -> int:
    return len(escaped(text).encode("utf-16-le")) // 2

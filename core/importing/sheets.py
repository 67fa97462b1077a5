"""Former names, until their importers use `formats/`."""

from core.importing.formats.spreadsheets import decode, is_workbook, read_sheets
from core.importing.formats.tables import Sheet

__all__ = ["Sheet", "decode", "is_workbook", "read_sheets"]

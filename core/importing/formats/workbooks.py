"""Excel and OpenDocument workbooks."""

import re
import zipfile
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.domain.base import RefusedError
from core.importing import limits
from core.importing.formats.sheet import Sheet
from core.translations import _

_LARGEST_EXACT_NUMBER = 2**53
_FILLED_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_FILLED_CELL = re.compile(rb' r="[A-Z]+(\d+)"[^>/]*>')


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        if data.startswith(b"PK"):
            _check_size(data)
        with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
            return [
                Sheet(
                    about.name,
                    _rows(workbook.get_sheet_by_name(about.name)),
                    hidden=about.visible != SheetVisibleEnum.Visible,
                )
                for about in workbook.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
            ]
    except CalamineError as error:
        if not _has_password(data):
            raise damaged() from error
        raise RefusedError(
            _(
                "The workbook is protected by a password; "
                "remove the password in Excel and upload it again."
            )
        ) from None


def _has_password(data: bytes) -> bool:
    # Calamine names this cause only when a file's suffix tells it which format to try.
    with TemporaryDirectory() as folder:
        for name in ("book.xlsx", "book.xls", "book.ods"):
            path = Path(folder, name)
            path.write_bytes(data)
            try:
                CalamineWorkbook.from_path(path).close()
            except CalamineError as error:
                if isinstance(error, PasswordError):
                    return True
    return False


def damaged() -> RefusedError:
    return RefusedError(
        _("The file is damaged or is not a spreadsheet; export it again as Excel, CSV or JSON.")
    )


def _check_size(data: bytes) -> None:
    """Calamine reserves memory for the whole rectangle, so one far cell could exhaust it."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        limits.check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if "worksheets/" not in name or not name.endswith(".xml"):
                continue
            height, width, tail = 0, 1, b""
            with archive.open(name) as part:
                while chunk := part.read(limits.MEGABYTE):
                    chunk, tail = tail + chunk, chunk[-200:]
                    far = set(_FILLED_FAR_CELL.findall(chunk))
                    width = max([width, *map(_column_number, far)])
                    rows = _FILLED_CELL.findall(chunk[-5000:]) or _FILLED_CELL.findall(chunk)
                    height = max([height, *map(int, rows)])
                    limits.check_table_size(height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: CalamineSheet) -> list[list[str]]:
    if sheet.start is None or sheet.end is None:
        return []
    limits.check_table_size(sheet.end[0] + 1, sheet.end[1] + 1)
    rows = [
        [_tidy(cell) if type(cell) is str else _as_text(cell) for cell in row]
        for row in sheet.iter_rows()
    ]
    _tidy.cache_clear()
    # The rows begin at the first filled column, while merged ranges count from column A.
    left = sheet.end[1] + 1 - len(rows[0])
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges or []:
        if top < len(rows) and 0 <= column - left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                if any(row):
                    row[column - left] = rows[top][column - left]
    return rows


# Cached so that an id, role or name repeated down a column is held in memory once.
@lru_cache(maxsize=4096)
def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _as_text(cell: Any) -> str:
    if type(cell) is bool:
        return "TRUE" if cell else "FALSE"
    if type(cell) is float and cell.is_integer():
        # A longer number has lost digits, and is written the way Excel shows that.
        return str(int(cell)) if abs(cell) < _LARGEST_EXACT_NUMBER else f"{cell:.14E}"
    return str(cell)

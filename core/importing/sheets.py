"""Any spreadsheet or CSV as rows of text, whatever its name says."""

import re
import zipfile
import zlib

import chardet

from core.domain.base import RefusedError
from core.importing import limits
from core.importing.formats.delimited import read_delimited
from core.importing.formats.markup import read_html_tables, read_xml_spreadsheet
from core.importing.formats.sheet import Sheet
from core.importing.formats.workbooks import damaged, read_workbook
from core.translations import _

__all__ = ["Sheet", "decode", "is_workbook", "read_sheets", "sheets_in_text"]


def read_sheets(data: bytes) -> list[Sheet]:
    """The sheets that hold anything. A CSV is one sheet with no name."""
    limits.check_file_size(len(data))
    if not is_workbook(data):
        return sheets_in_text(decode(data), data)
    try:
        return _filled(read_workbook(data))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise damaged() from error


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def decode(data: bytes) -> str:
    """The file's text, with every line ending in \\n."""
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None or data.startswith(b"%PDF"):
        raise damaged()
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise damaged() from error
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def sheets_in_text(text: str, data: bytes) -> list[Sheet]:
    if re.match(r"\s*<", text):
        if re.search(r"<(\w+:)?Workbook\s", text[:2000]):
            try:
                return _filled(read_xml_spreadsheet(data))
            except (SyntaxError, ValueError) as error:
                raise damaged() from error
        if re.search("<table", text, re.IGNORECASE):
            return _filled(read_html_tables(text))
        if re.match(r"\s*<(\?xml|!doctype|html)", text, re.IGNORECASE):
            raise damaged()
    return _filled([read_delimited(text)])


def empty_file() -> RefusedError:
    return RefusedError(_("The file is empty; export it again and check that it has rows."))


def _filled(sheets: list[Sheet]) -> list[Sheet]:
    filled = [sheet for sheet in sheets if any(map(any, sheet.rows))]
    if not filled:
        raise empty_file()
    return filled

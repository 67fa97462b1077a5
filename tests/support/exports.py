"""Small exports written in a test, and their dialogs in a form that is easy to compare."""

import csv
import io
import json
from pathlib import Path

from openpyxl import Workbook

from core.importing.formats.files import InputFile
from core.importing.upload import read_dialogs

EXAMPLES = Path(__file__).parents[1] / "importing" / "exports"


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    book = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def upload(content, name="export"):
    """Bytes as they are, text in UTF-8, and anything else as JSON."""
    if not isinstance(content, str | bytes):
        content = json.dumps(content, ensure_ascii=False)
    return InputFile(name, content.encode() if isinstance(content, str) else content)


def read(content, mapping_file=None):
    return read_dialogs(upload(content), mapping_file)


def said(content, mapping_file=None):
    """Each dialog as its id followed by "role: text" lines."""
    return [
        [dialog.id, *(f"{message.role}: {message.text}" for message in dialog.messages)]
        for dialog in read(content, mapping_file).dialogs
    ]

"""Customers' questions, to be filled with the next bot version's answers and uploaded again."""

from collections.abc import Iterable

from openpyxl import Workbook

from core.domain.dialogs import Role
from core.reports import styles
from core.reports.cells import as_bytes
from core.reports.table import Column, Table
from core.store.dialogs import load_dialogs
from core.translations import _


def questions_workbook(numbers: Iterable[int]) -> bytes:
    """A row per dialog. All the customer's words go in, as Compare pairs dialogs by them."""
    book = Workbook(write_only=True)
    columns = [
        Column(_("Dialog id"), 18, styles.TEXT),
        Column(_("Question"), 60, styles.WRAPPED),
        Column(_("Bot answer"), 60, styles.WRAPPED),
        Column(_("Context"), 40, styles.WRAPPED),
        Column(_("Expected answer"), 40, styles.WRAPPED),
    ]
    table = Table(book, _("Questions"), columns)
    for dialog in load_dialogs(numbers):
        if asked := "\n".join(m.text for m in dialog.messages if m.role is Role.CUSTOMER):
            table.append([dialog.title, asked, None, dialog.context, dialog.expected_answer])
    table.close()
    return as_bytes(book)

"""Workbooks for one purpose. Each is made, and openpyxl imported, only on a click."""

import re

import streamlit as st

from core.analysis.coaching import CoachingSheet
from core.analysis.matrix import Matrix
from core.analysis.selection import with_outcome
from core.domain.verdicts import Outcome
from core.translations import _
from pages.parts.viewer import in_viewer_language


def coaching_button(sheet: CoachingSheet) -> None:
    def make() -> bytes:
        from core.reports.coaching import coaching_workbook

        return coaching_workbook(sheet)

    person = re.sub(r"[^\w -]+", "", sheet.person)[:60]
    st.download_button(
        _("Download the sheet"),
        in_viewer_language(make),
        file_name=f"{_('Coaching sheet')} {person}.xlsx",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )


def questions_button(matrix: Matrix) -> None:
    failed = with_outcome(matrix, Outcome.FAIL).dialogs.numbers

    def make() -> bytes:
        from core.reports.questions import questions_workbook

        return questions_workbook(failed)

    st.download_button(
        _("Questions of failed dialogs"),
        in_viewer_language(make),
        file_name=f"{_('Questions of failed dialogs')}.xlsx",
        help=_("Fill in the next version's answers, upload the workbook, run it and compare."),
        icon=":material/download:",
        on_click="ignore",
        disabled=not len(failed),
    )

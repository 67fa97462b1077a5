"""The report and other workbooks. Each is made, and openpyxl imported, only on a click."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import streamlit as st

from core.analysis.matrix import Matrix
from core.analysis.selection import Listed, with_outcome
from core.domain.activity import Action
from core.domain.arrays import Numbers
from core.domain.filters import DialogFilter
from core.domain.verdicts import Outcome
from core.reports.background import BackgroundReport, Progress
from core.results.people import ByPerson
from core.results.retests import fair_retest
from core.team.activity import record_export
from core.translations import _, formats
from pages.parts.text import as_file_name, plain
from pages.parts.transfers import in_viewer_language
from pages.parts.viewer import current_viewer

# A report on more takes over a second or two, so it is written in the background.
MOST_RESULTS_AT_ONCE = 20_000
_PENDING, _CANCEL = "pending_report", "cancel_report"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass
class _Pending:
    report: BackgroundReport
    name: str
    is_taken: bool = False

    def take(self) -> bytes:
        self.is_taken = True
        return self.report.content or b""


def report_button(matrix: Matrix, wanted: DialogFilter, listed: Listed | None = None) -> None:
    """While this tab's large report is being written, or waits to be taken, it shows that."""
    if _PENDING in st.session_state and st.session_state[_PENDING].is_taken:
        del st.session_state[_PENDING]
    if pending := st.session_state.get(_PENDING):
        is_busy = not pending.report.has_ended
        st.fragment(_show_pending, run_every=1 if is_busy else None)(pending, is_busy)
        return
    subject = matrix.version.checklist.name
    name = f"{as_file_name(subject)} {datetime.now(matrix.zone).date()}"
    with st.popover(_("Excel report"), icon=":material/download:", disabled=not len(matrix)):
        with_dialogs = st.checkbox(_("Include the whole chats"), True, key="report_with_dialogs")

        def make(on_progress: Progress = lambda done, total: None) -> bytes:
            from core.reports.workbook import report_workbook

            book = report_workbook(
                matrix, wanted, with_dialogs=with_dialogs, listed=listed, on_progress=on_progress
            )
            record_export(matrix.viewer, Action.EXPORTED_REPORT, subject, len(matrix))
            return book

        if matrix.outcomes.size <= MOST_RESULTS_AT_ONCE:
            _workbook_button(_("Download"), make, name, type="primary", icon=None, width="stretch")
        elif st.button(_("Write the report"), type="primary", width="stretch"):
            st.session_state[_PENDING] = _Pending(BackgroundReport(make, len(matrix)), name)
            st.rerun()


def _show_pending(pending: _Pending, was_busy: bool) -> None:
    report = pending.report
    if was_busy and report.has_ended:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if report.content:
            label, name = _("Download the report"), pending.name
            _workbook_button(label, pending.take, name, type="primary", help=plain(name))
        elif report.problem:
            st.error(plain(report.problem), icon=":material/error:", width=340)
        else:
            share = formats.percent(round(report.done / report.total, 2))
            words = _("Writing the report: {share}").format(share=share)
            st.progress(report.done / report.total, words, width=190)
        if st.button(_("Close") if report.has_ended else _("Cancel"), type="tertiary", key=_CANCEL):
            report.cancel()
            del st.session_state[_PENDING]
            st.rerun()


def agent_workbook_button(shares: ByPerson, person: str, wanted: DialogFilter) -> None:
    def make() -> bytes:
        from core.reports.agent_workbook import agent_workbook

        book = agent_workbook(shares, person, wanted)
        record_export(shares.matrix.viewer, Action.EXPORTED_AGENT, person)
        return book

    name = f"{as_file_name(person)} {datetime.now(shares.matrix.zone).date()}"
    hint = _("Their own chats and results, to hand to them. No colleague is named in it.")
    _workbook_button(_("Their workbook"), make, name, help=hint)


def questions_button(matrix: Matrix, key: str | None = None) -> None:
    """The failed dialogs are those that failed criterion `key`, or else any."""
    with (
        st.popover(_("Questions for a retest"), icon=":material/download:"),
        st.container(width=340),
    ):
        st.write(
            _(
                "Fill in the next version's answers, upload the workbook to a new source as test "
                "chats, run it and compare."
            )
        )
        fair_questions_button(matrix, key="all_questions")
        st.caption(_("They show whether the new version is better or worse."))
        failed = with_outcome(matrix, Outcome.FAIL, key).dialogs.numbers
        _questions_download(_("Questions of failed chats"), failed, "failed_questions")
        st.caption(_("They show only which ones still fail."))


def fair_questions_button(matrix: Matrix, key: str) -> None:
    numbers = fair_retest(matrix)
    label = _("All the questions")
    if len(numbers) < len(matrix):
        label = _("A random sample of questions")
    _questions_download(label, numbers, key)


def _questions_download(label: str, numbers: Numbers, key: str) -> None:
    viewer = current_viewer()

    def make() -> bytes:
        from core.reports.template import questions_workbook

        book = questions_workbook(viewer, numbers)
        record_export(viewer, Action.EXPORTED_QUESTIONS, count=len(numbers))
        return book

    _workbook_button(label, make, label, key=key, disabled=not len(numbers))


def _workbook_button(label: str, make: Callable[[], bytes], name: str, **looks: Any) -> None:
    looks = {"icon": ":material/download:", "on_click": "ignore"} | looks
    st.download_button(label, in_viewer_language(make), f"{name}.xlsx", _XLSX, **looks)

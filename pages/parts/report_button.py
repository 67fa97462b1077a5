"""The download of the Excel report for what a screen shows."""

import re
from collections.abc import Sequence
from datetime import datetime

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.filters import DialogFilter
from core.store.preferences import time_zone
from core.translations import _
from pages.parts.viewer import in_viewer_language

# Past this many results the wait is long enough to mention.
_LARGE = 100_000


def report_button(matrix: Matrix, wanted: DialogFilter, narrowed_by: Sequence[str] = ()) -> None:
    with st.popover(_("Excel report"), icon=":material/download:", disabled=not len(matrix)):
        with_dialogs = st.checkbox(_("Include the whole chats"), True, key="report_with_dialogs")
        if matrix.outcomes.size > _LARGE:
            st.caption(_("A report this large takes minutes. A shorter period is quicker."))

        def make() -> bytes:
            from core.reports.workbook import report_workbook

            return report_workbook(
                matrix, wanted, with_dialogs=with_dialogs, narrowed_by=narrowed_by
            )

        name = re.sub(r"[^\w -]+", "", matrix.version.checklist.name).strip()[:60] or "Chatcheck"
        st.download_button(
            _("Download"),
            in_viewer_language(make),
            file_name=f"{name} {datetime.now(time_zone()).date()}.xlsx",
            mime="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            type="primary",
            on_click="ignore",
            width="stretch",
        )

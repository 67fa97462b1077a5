import streamlit as st

from core.analysis.selection import NO_CELLS
from core.translations import _, pgettext
from pages.parts.address import pick_one
from pages.parts.filters import pick_filter
from pages.parts.navigation import heading
from pages.parts.reminders import show_coverage
from pages.parts.results.compare_view import compare_view
from pages.parts.results.dialog_view import show_open_dialog
from pages.parts.results.downloads import questions_button
from pages.parts.results.links import nothing_fits
from pages.parts.results.trend_view import trend_view
from pages.parts.scope import scope_or_stop

scope = scope_or_stop(heading("trends"))

with st.container(horizontal=True, vertical_alignment="center"):
    views = {"time": _("Over time"), "compare": pgettext("view", "Compare")}
    view = pick_one(_("What to show"), "view", views)
    wanted = pick_filter(scope.filter)
    corner = st.container(horizontal=True, horizontal_alignment="right")
matrix = scope.matrix(wanted)
show_coverage(matrix)

if not len(matrix):
    nothing_fits(scope)
elif view == "time":
    trend_view(scope, wanted, matrix)
else:
    with corner:
        questions_button(matrix)
    compare_view(scope, wanted, matrix)

show_open_dialog(scope, NO_CELLS)

from dataclasses import replace

import streamlit as st

from core.insights.findings import leading_findings
from core.results.trends import overview_of
from core.translations import _
from pages.parts.filters import pick_team
from pages.parts.heading import heading
from pages.parts.navigation import link_to, screen
from pages.parts.reminders import (
    open_alerts,
    show_audit_reminder,
    show_coverage,
    show_distrusted,
    stale_reminder,
)
from pages.parts.results.charts import show_trend
from pages.parts.results.criteria_view import latest_rates
from pages.parts.results.downloads import report_button
from pages.parts.results.findings import linked_finding, other_sentences, show_score
from pages.parts.results.links import show_sentences
from pages.parts.results.trend_view import pinned_notes
from pages.parts.review.my_work import show_my_work
from pages.parts.scope import pick_scope
from pages.parts.welcome import remove_samples_button, welcome

beside = heading("overview")
with beside:
    scope = pick_scope()
    scope = scope and replace(scope, fields=pick_team())
open_alerts()
show_my_work()
if scope is None:
    welcome()
    st.stop()

matrix = scope.matrix()
overview = overview_of(matrix)
with beside:
    report_button(matrix, scope.filter)
show_coverage(matrix, scope.filter)
if leading := leading_findings(matrix, overview):
    with st.card(_("What stands out"), icon=":material/lightbulb:"):
        cells = [linked_finding(scope, finding) for finding in leading]
        show_sentences("leading", _("What stands out"), cells)
words, figures = st.columns([6, 5])
period = overview and overview.period
title = period.name if period else _("All time") if overview else _("No scores yet")
with words.card(title, icon=":material/event:"):
    if overview and overview.has_score:
        show_score(overview)
    show_sentences("findings", _("Overview"), other_sentences(scope, matrix, overview, leading))
if overview and overview.criteria and not (period and overview.score.previous):
    with figures.card(_("Criteria"), icon=":material/rule:"):
        latest_rates(scope, overview)
elif overview and period and overview.score.previous:
    with figures.card(_("Score over time"), icon=":material/show_chart:", key="glance") as card:
        card.header_extras.page_link(screen("trends"), query_params=scope.parameters)
        show_trend(overview.trend.overall, pinned_notes(scope), 190)
        latest_rates(scope, overview)

show_distrusted(matrix)
if scope.sources[0].is_sample:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_("These chats are invented samples."), width="content")
        link_to("dialogs", _("Upload your own"), "upload", view="upload")
        remove_samples_button()
else:
    show_audit_reminder(matrix)
    stale_reminder(scope.entry)
    link_to("dialogs", _("Upload more chats"), "upload", view="upload")

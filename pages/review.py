import streamlit as st

from core.translations import _
from core.trust.audit import audit_reminder, open_audit
from pages.parts.address import pick_one
from pages.parts.feedback import empty_state
from pages.parts.navigation import heading
from pages.parts.review.audit import show_audit
from pages.parts.review.better_bot import show_better_bot
from pages.parts.review.better_judge import show_better_judge
from pages.parts.review.judges import show_judge_comparison
from pages.parts.review.labels import show_label_upload
from pages.parts.review.trust import show_trust
from pages.parts.scope import pick_scope

with heading("review"):
    scope = pick_scope()

if scope is None:
    empty_state(
        _("Here you check the judge against your own answers. First run a checklist."),
        "run",
        _("Run a checklist"),
    )
    st.stop()

matrix = scope.matrix()
views = {
    "audit": (_("Audit chats"), show_audit),
    "labels": (_("Upload answers"), show_label_upload),
    "trust": (_("Trust in the judge"), show_trust),
    "compare": (_("Compare judges"), show_judge_comparison),
    "judge": (_("Improve the judge"), show_better_judge),
    "bot": (_("Improve the bot"), show_better_bot),
}
if st.query_params.get("view") not in views:
    st.query_params["view"] = "audit" if open_audit(matrix) or audit_reminder(matrix) else "trust"
view = pick_one(_("View"), "view", {name: title for name, (title, _show) in views.items()})
_title, show = views[view]
show(scope, matrix)

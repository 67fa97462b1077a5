"""The reminder that a checklist has not been reviewed for a long time."""

import streamlit as st

from core.authoring.staleness import days_since_review, is_stale
from core.domain.checklists import ChecklistEntry
from core.store.checklists import mark_reviewed
from core.translations import _, ngettext
from pages.parts.navigation import screen
from pages.parts.text import plain


def stale_reminder(entry: ChecklistEntry, *, with_link: bool = True) -> None:
    """Draws nothing for a checklist that was saved or reviewed lately."""
    if not is_stale(entry):
        return
    days = days_since_review(entry)
    sentence = ngettext(
        "“{name}” was last reviewed {days} day ago. Do its criteria and prices still hold?",
        "“{name}” was last reviewed {days} days ago. Do its criteria and prices still hold?",
        days,
    ).format(name=entry.name, days=days)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":orange[:material/schedule:] {plain(sentence)}", width="stretch")
        if with_link and st.button(_("Open the checklist"), key=f"review_{entry.id}"):
            st.switch_page(screen("checklists"), query_params={"checklist": str(entry.id)})
        st.button(
            _("Still up to date"),
            key=f"reviewed_{entry.id}",
            on_click=mark_reviewed,
            args=(entry.id,),
        )

"""Saying that history was judged another way, and offering to judge it again."""

import streamlit as st

from core.analysis.matrix import Matrix
from core.analysis.trends import wording_codes
from core.domain.filters import DialogFilter
from core.store.arrays import Mask
from core.translations import _, formats, ngettext
from core.translations.vocabulary import judge_name
from pages.parts.navigation import screen
from pages.parts.results.links import link_to_dialogs
from pages.parts.scope import Scope
from pages.parts.text import plain


def offer_rejudging(
    scope: Scope, wanted: DialogFilter, matrix: Matrix, others: dict[str, Mask]
) -> None:
    """Draws nothing while all results are comparable. The Run screen gives the price first."""
    sentences = []
    if count := int(wording_codes(matrix).any(axis=1).sum()):
        older = ngettext(
            "{count} dialog was judged under an older wording.",
            "{count} dialogs were judged under an older wording.",
            count,
        )
        sentences.append(older.format(count=formats.number(count)))
    for judge, rows in others.items():
        count = int(rows.sum())
        left_out = ngettext(
            "{count} dialog had another judge ({judge}) and is left out.",
            "{count} dialogs had another judge ({judge}) and are left out.",
            count,
        )
        sentences.append(left_out.format(count=formats.number(count), judge=judge_name(judge)))
    if not sentences:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":orange[:material/history:] {plain(' '.join(sentences))}", width="content")
        if st.button(_("Re-judge history"), icon=":material/refresh:", size="small"):
            st.switch_page(screen("run"), query_params=link_to_dialogs(scope, wanted))

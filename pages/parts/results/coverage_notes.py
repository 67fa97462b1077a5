"""Saying when the figures do not cover every dialog: a run, a sample, or missing dates."""

import streamlit as st

from core.analysis.matrix import Matrix
from core.analysis.periods import undated_sentence
from core.runs.sampling import sample_note
from pages.parts.run.progress import show_active_run
from pages.parts.text import plain


def show_coverage(matrix: Matrix) -> None:
    show_active_run(matrix.version.checklist_id)
    if sample := sample_note(matrix):
        st.markdown(f":blue[:material/casino:] {plain(sample.sentence)}")
    if count := matrix.dialogs.undated_count:
        st.markdown(f":gray[:material/event_busy:] {plain(undated_sentence(count))}")

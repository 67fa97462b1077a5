"""Saying when the figures do not cover every dialog: a run is under way, or took a sample."""

import streamlit as st

from core.analysis.matrix import Matrix
from core.runs.sampling import sample_note
from pages.parts.run.progress import show_active_run
from pages.parts.text import plain


def show_coverage(matrix: Matrix) -> None:
    show_active_run(matrix.version.checklist_id)
    if sample := sample_note(matrix):
        st.markdown(f":blue[:material/casino:] {plain(sample.sentence)}")

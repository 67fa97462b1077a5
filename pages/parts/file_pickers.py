"""Streamlit's file picker has fixed English words and no setting for them, so a style swaps them.

If its markup changes, the English words simply show again.
"""

import streamlit as st

from core.translations import _

_BUTTON = '[data-testid="stFileUploaderDropzone"] > span [data-testid="stMarkdownContainer"] p'
_HINT = '[data-testid="stFileUploaderDropzoneInstructions"] span'


def translate_file_pickers() -> None:
    words = {_BUTTON: _("Choose a file"), _HINT: _("or drop it here")}
    rules = (
        f'{place} {{ font-size: 0 }} {place}::after {{ font-size: 0.875rem; content: "{text}" }}'
        for place, text in words.items()
    )
    st.html(f"<style>{' '.join(rules)}</style>")

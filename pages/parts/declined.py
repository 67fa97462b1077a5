"""The warning about questions that a judge declines, wherever a judge is chosen for them."""

from collections.abc import Iterable

import streamlit as st

from core.domain.checklists import Criterion
from core.translations.vocabulary import declined_lines
from pages.parts.text import plain


def warn_of_declined(judge: str, criteria: Iterable[Criterion], effect: str = "") -> None:
    if lines := declined_lines(judge, criteria):
        heading = [f"**{plain(effect)}**"] if effect else []
        st.warning("\n\n".join([*heading, *map(plain, lines)]), icon=":material/warning:")

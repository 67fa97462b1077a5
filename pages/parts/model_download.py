"""The built-in judge's one download, with its size and progress."""

import streamlit as st

from core.judges.builtin.download import DOWNLOAD_MEGABYTES, download, is_downloaded
from core.translations import _


def ensure_model() -> None:
    """Returns once the model is on this computer, or raises `JudgeUnavailableError`."""
    if is_downloaded():
        return
    place = st.empty()
    with place.container(border=True):
        st.write(
            _(
                "Downloading the built-in judge ({size} MB). This happens once, and your chats "
                "stay on this computer."
            ).format(size=DOWNLOAD_MEGABYTES)
        )
        bar = st.progress(0.0)

    def show(done: int, total: int) -> None:
        text = _("{done} of {total} MB").format(done=done // 10**6, total=total // 10**6)
        bar.progress(done / total, text)

    try:
        download(show)
    finally:
        place.empty()

"""Start-up and navigation."""

import streamlit as st

from pages.parts.feedback import show_notices, show_script_error
from pages.parts.navigation import screens, show_logo
from pages.parts.viewer import follow_viewer


def main() -> None:
    st.set_page_config(page_icon=":material/checklist:", layout="wide")
    follow_viewer()
    show_logo()
    show_notices()
    st.navigation(screens(), position="top").run()


# With plain st.navigation, a first visit to /results would run pages/results.py without main().
app = st.App(main, on_script_error=show_script_error)

"""The audit's answer keys, taken in order however fast they are pressed.

Streamlit merges clicks that arrive during a rerun, so with buttons' own shortcuts a quick
"1 1 2" could lose a press and put the "no" on the wrong question.
"""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.domain.checklists import Answer

# Digits are the same keys on every keyboard layout.
ANSWER_KEYS = {"1": Answer.YES, "2": Answer.NO, "3": Answer.NOT_APPLICABLE}

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def listen_for_answers(key: str, answer: Callable[[Answer], None]) -> None:
    def take_new_keys() -> None:
        typed = st.session_state[key]["typed"]
        taken = st.session_state.setdefault("answer_keys_taken", {})
        for pressed in typed["keys"][taken.get(typed["series"], 0) :]:
            answer(ANSWER_KEYS[pressed])
        taken[typed["series"]] = len(typed["keys"])

    mount = st.components.v2.component("answer_keys", js=_SCRIPT)
    mount(key=key, data={"keys": list(ANSWER_KEYS)}, on_typed_change=take_new_keys)

"""Moving between the views of the Review screen."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from core.domain.checklists import Criterion
from core.translations import _
from pages.parts.address import set_parameter, url_choice


def view_button(label: str, view: str, criterion: str | None = None, **looks: Any) -> None:
    def go() -> None:
        set_parameter("view", view)
        set_parameter("criterion", criterion)

    st.button(label, on_click=go, key=f"to_{view}_{criterion}", **looks)


def audit_first(sentence: str) -> None:
    """The empty state of a view that needs people's answers."""
    with st.container(border=True):
        st.write(sentence)
        view_button(
            _("Audit a few chats"), "audit", type="primary", icon=":material/arrow_forward:"
        )


def pick_criterion(criteria: Sequence[Criterion], name: Callable[[Criterion], str]) -> Criterion:
    """The first is offered first."""
    titles = {criterion.key: name(criterion) for criterion in criteria}
    key = url_choice(_("Criterion"), "criterion", titles, default=criteria[0].key)
    # Pinned, so that a change in the order cannot swap the criterion under the viewer.
    set_parameter("criterion", key)
    return next(criterion for criterion in criteria if criterion.key == key)

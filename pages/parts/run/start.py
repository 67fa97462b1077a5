"""Starting a run from any screen, at once or through the box that offers every choice."""

from dataclasses import dataclass, field

import streamlit as st

from core.domain.filters import DialogFilter
from core.domain.runs import RunRequest
from core.runs.control import start_run
from core.runs.status import terms_words
from core.translations import _, formats, ngettext
from pages.parts.address import set_parameters
from pages.parts.judges import ensure_model
from pages.parts.navigation import current_screen, go_to
from pages.parts.scope import ALL_LIVE, remember_scope
from pages.parts.viewer import current_viewer

SHOW_RESULTS = ("results", "trends", "agents", "review")


@dataclass(frozen=True)
class RunWish:
    """What the box opens on, and over which screen."""

    checklist_id: int | None = None
    judge: str | None = None
    dialogs: DialogFilter = field(default_factory=DialogFilter)
    screen: str = ""


def open_run_box(
    checklist_id: int | None = None, judge: str | None = None, dialogs: DialogFilter | None = None
) -> None:
    """It opens at the next rerun, so this suits a button's `on_click`."""
    set_parameters({"dialog": None, "cell": None})
    wish = RunWish(checklist_id, judge, dialogs or DialogFilter(), current_screen())
    st.session_state.run_wish = wish


def wished_run() -> RunWish | None:
    wish: RunWish | None = st.session_state.get("run_wish")
    return wish


def close_run_box() -> None:
    for name in ("run_wish", "run_days"):
        st.session_state.pop(name, None)


def judging_label(count: int, cost: float | None, seconds: float, *, is_drawn: bool = False) -> str:
    words = ngettext("Judge {count} chat ({terms})", "Judge {count} chats ({terms})", count)
    if is_drawn:
        words = _("Judge {count} of them, picked at random ({terms})")
    return words.format(count=formats.number(count), terms=terms_words(cost, seconds))


def start_and_show(*requests: RunRequest) -> None:
    """Downloads a judge's model if need be, starts each, and shows the results as they come."""
    for request in requests:
        ensure_model(request.judge)
        run = start_run(current_viewer(), request)
        st.session_state.setdefault("followed_runs", set()).add(run.id)
        view = view_of(run.request, run.judge)
    close_run_box()
    remember_scope(**view)
    if current_screen() in SHOW_RESULTS:
        set_parameters(view)
        st.rerun()
    go_to("overview", **view)


def view_of(request: RunRequest, judge: str) -> dict[str, str]:
    """For a link to a run's checklist, judge and source on another screen."""
    sources = request.dialogs.source_ids or ()
    source = str(sources[0]) if len(sources) == 1 else ALL_LIVE
    return {"checklist": str(request.checklist_id), "judge": judge, "source": source}

"""Starting a run from any screen."""

import streamlit as st

from core.domain.connections import BUILTIN
from core.domain.runs import Run, RunRequest
from core.runs.control import start_run
from pages.parts.filters import filter_parameters
from pages.parts.model_download import ensure_model
from pages.parts.navigation import screen
from pages.parts.scope import remember_scope
from pages.parts.viewer import viewer_name


def start(request: RunRequest) -> Run:
    """Downloads the built-in model first if need be. Raises RefusedError."""
    if request.judge == BUILTIN:
        ensure_model()
    run = start_run(request.model_copy(update={"author": viewer_name()}))
    remember_scope(**view_of(run.request, run.judge))
    return run


def start_and_show(*requests: RunRequest) -> None:
    """Starts each, then opens the Run screen. Raises RefusedError."""
    runs = [start(request) for request in requests]
    st.session_state.followed_runs = [run.id for run in runs]
    st.session_state.run_just_started = True
    last = requests[-1]
    view = view_of(last, last.judge) | filter_parameters(last.dialogs)
    st.switch_page(screen("run"), query_params=view)


def view_of(request: RunRequest, judge: str) -> dict[str, str]:
    """For a link to a run's checklist, judge and source on another screen."""
    sources = request.dialogs.source_ids or ()
    source = str(sources[0]) if len(sources) == 1 else "live"
    return {"checklist": str(request.checklist_id), "judge": judge, "source": source}

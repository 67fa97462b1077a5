"""Past runs."""

import streamlit as st

from core.domain.runs import Run, RunOrigin
from core.runs import status
from core.store.checklists import list_checklists
from core.store.preferences import time_zone
from core.store.runs import list_runs
from core.translations import _, formats, pgettext
from core.translations.vocabulary import judge_name
from pages.parts.run.progress import show_run_card

_RUNS_LISTED = 200


def show_history(shown: set[int]) -> None:
    """Picking a row opens that run's card, unless it is among those `shown` already."""
    runs = [run for run in list_runs(limit=_RUNS_LISTED) if run.ended_at]
    if not runs:
        return
    names = {entry.id: entry.name for entry in list_checklists(with_archived=True)}
    zone = time_zone()
    st.subheader(_("Past runs"), anchor=False)
    rows = [
        {
            pgettext("run", "Started"): formats.moment(run.created_at, zone),
            _("Checklist"): f"{names.get(run.request.checklist_id, '')} · v{run.version}",
            _("Judge"): judge_name(run.judge),
            pgettext("run", "State"): status.state_name(run),
            _("Results"): f"{formats.number(run.done)} / {formats.number(run.total)}",
            _("Not judged"): run.errors,
            _("Spent"): status.spend_words(run.usage.cost),
            pgettext("run", "Details"): _details(run),
        }
        for run in runs
    ]
    picked = st.dataframe(
        rows,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
        height=280 if len(rows) > 7 else "content",
        key=f"run_history_{runs[0].id}_{len(runs)}",
    )
    for row in picked.selection.rows:
        if runs[row].id not in shown:
            show_run_card(runs[row])


def _details(run: Run) -> str:
    request = run.request
    facts = [
        request.author,
        request.origin is RunOrigin.COMMAND and _("command line"),
        request.origin is RunOrigin.SCHEDULE and _("monitoring"),
        request.sample and _("sample"),
        request.economy and _("economy mode"),
        request.fresh and _("asked again"),
        not request.mask and _("personal details not hidden"),
    ]
    return ", ".join(fact for fact in facts if isinstance(fact, str))

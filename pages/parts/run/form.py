"""Choosing what to run. The defaults are last time's, so Start is usually the only click."""

from typing import Any

import streamlit as st

from core.domain.checklists import Checklist, ChecklistEntry
from core.domain.connections import BUILTIN
from core.domain.dialogs import Source
from core.domain.filters import DialogFilter
from core.domain.runs import RunRequest, Sample
from core.store.checklists import load_version
from core.store.sources import default_sources
from core.translations import _
from pages.parts.address import set_parameter, url_choice
from pages.parts.checklists.editor import unsaved_reminder
from pages.parts.filters import pick_filter
from pages.parts.judge_picker import pick_judge
from pages.parts.scope import remember_scope, source_label

_ALL_LIVE = "live"


def pick_request(entries: list[ChecklistEntry], sources: list[Source]) -> RunRequest:
    first, second, third = st.columns(3)
    with first:
        entry = _pick_checklist(entries)
    with second:
        source_ids = _pick_sources(entry, sources)
    below, linked = st.container(), st.query_params.get("judge")
    with third:
        judge = pick_judge(
            f"run_judge_{entry.id}_{linked}", linked or entry.judge, note_place=below
        )
    unsaved_reminder(entry.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        dialogs = pick_filter(DialogFilter(source_ids=source_ids))
    return RunRequest(checklist_id=entry.id, judge=judge, dialogs=dialogs)


def pick_options(request: RunRequest) -> RunRequest:
    if st.session_state.pop("run_just_started", False):
        # Open folds would keep the new run's card scrolled out of sight.
        st.session_state.update(run_options=False, run_preview=False, run_fresh=False)
    title = _("Sample, budget and other options")
    with st.expander(title, icon=":material/tune:", key="run_options", on_change="rerun"):
        checklist = load_version(request.checklist_id).checklist
        left, right = st.columns(2, gap="large")
        with left:
            options: dict[str, Any] = {"sample": _pick_sample(checklist)}
            options["criteria"] = _pick_criteria(checklist)
            options["fresh"] = st.checkbox(
                _("Ask again for verdicts that are already stored"),
                key="run_fresh",
                help=_("Normally only missing verdicts are asked for, so nothing is paid twice."),
            )
        with right:
            if request.judge == BUILTIN:
                st.caption(_("The built-in judge needs no budget, and sends nothing anywhere."))
            else:
                options |= _pick_hosted_options()
    return request.model_copy(update=options)


def _pick_checklist(entries: list[ChecklistEntry]) -> ChecklistEntry:
    by_id = {str(entry.id): entry for entry in sorted(entries, key=lambda e: e.is_sample)}
    chosen = _pick(_("Checklist"), "checklist", {n: entry.name for n, entry in by_id.items()})
    return by_id[chosen]


def _pick_sources(entry: ChecklistEntry, sources: list[Source]) -> tuple[int, ...]:
    live = default_sources(sources)
    usual = default_sources([source for source in sources if source.id in entry.source_ids])
    groups = {str(source.id): [source] for source in [*usual, *live, *sources]}
    names = {key: source_label(group[0]) for key, group in groups.items()}
    if len(live) > 1:
        groups[_ALL_LIVE], names[_ALL_LIVE] = live, _("All live sources")
    return tuple(source.id for source in groups[_pick(_("Dialogs from"), "source", names)])


def _pick(label: str, name: str, names: dict[str, str]) -> str:
    remembered = st.session_state.get("scope", {}).get(name)
    default = remembered if remembered in names else next(iter(names))
    chosen = url_choice(label, name, list(names), default=default, format_func=names.__getitem__)
    set_parameter(name, chosen)
    remember_scope(**{name: chosen})
    return str(chosen)


def _pick_sample(checklist: Checklist) -> Sample | None:
    ways = {"all": _("All"), "count": _("A number of them"), "share": _("A share of them")}
    way = st.radio(
        _("Dialogs to judge"),
        list(ways),
        format_func=ways.__getitem__,
        horizontal=True,
        key="run_sampling",
        help=_("A sample is drawn at random, evenly over time. Reports say that it is a sample."),
    )
    if way == "all":
        return None
    with st.container(horizontal=True):
        size: dict[str, Any]
        if way == "count":
            size = {"count": st.number_input(_("How many"), 1, 10**9, 200, 50, key="run_count")}
        else:
            size = {"share": st.number_input(_("Per cent"), 1, 100, 10, 5, key="run_share") / 100}
        draw = st.number_input(
            _("Draw number"),
            1,
            10**9,
            key="run_draw",
            help=_("The same number picks the same dialogs; another number picks others."),
        )
    on_all = any(criterion.critical for criterion in checklist.criteria) and st.checkbox(
        _("Still check critical criteria on every dialog"),
        value=True,
        key="run_critical",
        help=_("The costly failures are the rare ones, and a sample may miss them."),
    )
    return Sample(**size, seed=draw - 1, critical_on_all=on_all)


def _pick_criteria(checklist: Checklist) -> tuple[str, ...] | None:
    names = {criterion.key: criterion.short_name for criterion in checklist.criteria}
    keys = st.multiselect(
        _("Criteria"),
        list(names),
        format_func=names.__getitem__,
        placeholder=_("All criteria"),
        key=f"run_criteria_{checklist.name}",
    )
    return tuple(keys) or None


def _pick_hosted_options() -> dict[str, Any]:
    budget = st.number_input(
        _("Budget, US dollars"),
        min_value=0.01,
        value=None,
        step=1.0,
        placeholder=_("No limit"),
        key="run_budget",
        help=_("The run pauses before it would spend more."),
    )
    economy = st.checkbox(
        _("Economy mode"),
        key="run_economy",
        help=_(
            "Asks all of a dialog's criteria in one request. It is several times cheaper, but one "
            "answer may sway the next."
        ),
    )
    mask = st.checkbox(
        _("Hide personal details from the judge"),
        value=True,
        key="run_mask",
        help=_(
            "Names, addresses, and phone, card and document numbers are replaced with "
            "placeholders. Prices, dates and order numbers stay."
        ),
    )
    return {"budget": budget, "economy": economy, "mask": mask}

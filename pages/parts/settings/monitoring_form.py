"""The form that adds a monitor or changes one."""

from dataclasses import dataclass

import streamlit as st

from core.domain.connections import BUILTIN
from core.domain.dialogs import SourceKind
from core.domain.monitoring import Feed, Monitor, MonitorPlan
from core.feeds.langfuse.client import CLOUD
from core.monitoring.monitors import save_monitor
from core.monitoring.schedule import check_now
from core.settings.environment import data_folder
from core.store.checklists import list_checklists, load_version
from core.store.sources import list_sources
from core.translations import _, current_language, ngettext
from pages.parts.feedback import announce, refusals_shown
from pages.parts.judges import ensure_model, pick_judge, warn_of_declined

EDITED = "edited_monitor"
_SAVES = "monitors_saved"
_INTERVALS = (1, 5, 15, 60, 360, 1440)


@dataclass(frozen=True)
class _Origin:
    plan: dict[str, object]
    public_key: str = ""
    secret_key: str = ""


def feed_name(feed: Feed) -> str:
    return {
        Feed.INBOX: _("A folder"),
        Feed.API: _("Uploads and the API"),
        Feed.LANGFUSE: "Langfuse",
    }[feed]


def interval_name(minutes: int) -> str:
    if minutes < 60:
        some = ngettext("Every {count} minute", "Every {count} minutes", minutes)
        return _("Every minute") if minutes == 1 else some.format(count=minutes)
    some = ngettext("Every {count} hour", "Every {count} hours", minutes // 60)
    return {60: _("Every hour"), 1440: _("Once a day")}.get(
        minutes, some.format(count=minutes // 60)
    )


def monitor_form(edited: Monitor | None) -> None:
    st.subheader(_("Change the monitor") if edited else _("Add a monitor"))
    usual = MonitorPlan(feed=Feed.INBOX, judge="", daily_budget=5, silence_days=3)
    plan = edited.plan if edited else usual
    key = f"monitor_{edited.id if edited else 'new'}_{st.session_state.get(_SAVES, 0)}"
    with st.container(border=True):
        origin = _origin_fields(plan, key)
        source_column, checklist_column, judge_column = st.columns(3)
        with source_column:
            source = _pick_source(edited, key)
        entries = {entry.id: entry for entry in list_checklists()}
        listed = sorted(entries, key=lambda number: entries[number].is_sample)
        checklist_id = checklist_column.selectbox(
            _("Checklist"),
            listed,
            listed.index(edited.checklist_id) if edited and edited.checklist_id in listed else 0,
            lambda number: entries[number].name,
            key=f"{key}_checklist",
        )
        below = st.container()
        with judge_column:
            last_used = plan.judge or entries[checklist_id].judge
            judge = pick_judge(f"{key}_judge", last_used, note_place=below)
        with below:
            warn_of_declined(judge, load_version(checklist_id).checklist.criteria)
        chosen = origin.plan | _pace_fields(plan, key)
        with st.container(horizontal=True):
            saved = st.button(_("Save") if edited else _("Start monitoring"), type="primary")
            if edited:
                st.button(_("Cancel"), key=f"{key}_cancel", on_click=_start_afresh)
        if not saved:
            return
        with refusals_shown():
            if judge == BUILTIN:
                ensure_model()
            monitor = save_monitor(
                source or "",
                checklist_id,
                plan.model_copy(update=chosen | {"judge": judge, "language": current_language()}),
                public_key=origin.public_key,
                secret_key=origin.secret_key,
                replacing=edited,
            )
            check_now(monitor.id)
            announce(_("The monitor is saved. Choose who is told in Alerts."))
            _start_afresh()
            st.rerun()


def _start_afresh() -> None:
    st.session_state.update({EDITED: None, _SAVES: st.session_state.get(_SAVES, 0) + 1})


def _origin_fields(plan: MonitorPlan, key: str) -> _Origin:
    feed = st.radio(
        _("New dialogs come from"),
        list(Feed),
        list(Feed).index(plan.feed),
        feed_name,
        key=f"{key}_feed",
        horizontal=True,
    )
    if feed is Feed.INBOX:
        folder = st.text_input(
            _("Folder, on the computer where Chatcheck runs"),
            plan.folder or str(data_folder() / "inbox"),
            key=f"{key}_folder",
            help=_("Any file that you could upload. Files are never moved or deleted."),
        )
        return _Origin({"feed": feed, "folder": folder})
    if feed is Feed.API:
        st.caption(_("Whatever arrives in the source is judged, uploaded or sent by a program."))
        return _Origin({"feed": feed})
    return _langfuse_fields(plan, key)


def _langfuse_fields(plan: MonitorPlan, key: str) -> _Origin:
    kept = _("Saved; leave empty to keep it") if plan.langfuse_address else None
    first, second, third = st.columns(3)
    address = first.text_input(_("Address"), plan.langfuse_address or CLOUD, key=f"{key}_address")
    public = second.text_input(
        _("Public key"), key=f"{key}_public", placeholder=kept or "pk-lf-…", autocomplete="off"
    )
    secret = third.text_input(
        _("Secret key"), key=f"{key}_secret", placeholder=kept or "sk-lf-…", type="password"
    )
    narrow, wide = st.columns([1, 2], vertical_alignment="bottom")
    environment = narrow.text_input(
        _("Only this environment"),
        plan.langfuse_environment,
        key=f"{key}_environment",
        placeholder=_("All"),
    )
    sends = wide.checkbox(_("Send results back as scores"), plan.sends_scores, key=f"{key}_sends")
    chosen = {
        "feed": Feed.LANGFUSE,
        "langfuse_address": address,
        "langfuse_environment": environment.strip().lower(),
        "sends_scores": sends,
    }
    return _Origin(chosen, public, secret)


def _pick_source(edited: Monitor | None, key: str) -> str | None:
    sources = [source for source in list_sources() if not source.is_sample]
    names = [s.name for s in sorted(sources, key=lambda s: s.kind is not SourceKind.LIVE)]
    own = next((s.name for s in sources if edited and s.id == edited.source_id), None)
    has_live = any(source.kind is SourceKind.LIVE for source in sources)
    return st.selectbox(
        _("Source"),
        names if has_live or own else [_("Support bot"), *names],
        names.index(own) if own else 0,
        key=f"{key}_source",
        accept_new_options=True,
        help=_("Choose one, or type a new name."),
    )


def _pace_fields(plan: MonitorPlan, key: str) -> dict[str, object]:
    first, second, third = st.columns(3)
    intervals = sorted({*_INTERVALS, plan.every_minutes})
    every = first.selectbox(
        _("How often"),
        intervals,
        intervals.index(plan.every_minutes),
        interval_name,
        key=f"{key}_every",
    )
    share = second.number_input(
        _("Share of dialogs to judge, %"), 1, 100, round(plan.share * 100), 5, key=f"{key}_share"
    )
    budget = third.number_input(
        _("Daily budget, $"),
        0.0,
        1e6,
        plan.daily_budget or 0.0,
        1.0,
        key=f"{key}_budget",
        help=_("0 means no limit."),
    )
    silence = first.number_input(
        _("Alert after days of silence"),
        0,
        365,
        plan.silence_days or 0,
        key=f"{key}_silence",
        help=_("Days with no new dialogs. 0 means never."),
    )
    return {
        "every_minutes": every,
        "share": share / 100,
        "daily_budget": budget or None,
        "silence_days": silence or None,
    }

"""The Monitoring tab of Settings."""

from datetime import UTC, datetime
from functools import partial

import streamlit as st

from core.domain.base import RefusedError
from core.domain.monitoring import AlertKind, Feed, FileState, Finding, LeftOut, Monitor
from core.feeds.inbox import retry_set_aside
from core.importing.printing import skip_lines
from core.monitoring.alerts.wording import monitor_title, sentence_about
from core.monitoring.judging import request_for_missed, spent_today
from core.monitoring.monitors import delete_monitor
from core.monitoring.schedule import check_now
from core.runs.control import is_under_way
from core.runs.plans import plan_run
from core.runs.status import price_words
from core.store.alerts import ongoing_alerts
from core.store.checklists import list_checklists
from core.store.monitors import (
    forget_missed,
    inbox_files,
    left_out_of_files,
    list_monitors,
    load_monitor,
    missed_dialogs,
    set_paused,
)
from core.store.preferences import time_zone
from core.translations import _, formats, ngettext, pgettext
from core.translations.stored import retranslated
from core.translations.vocabulary import judge_name
from pages.parts.feedback import confirm, empty_state, refusals_shown
from pages.parts.navigation import screen
from pages.parts.run.start import start_and_show
from pages.parts.settings.monitoring_form import EDITED, feed_name, interval_name, monitor_form
from pages.parts.text import plain
from pages.parts.viewer import current_viewer

_REFRESH_SECONDS = 3
_FILES_LISTED = 20
_FILES_IN_VIEW = 2
_LINES_LISTED = 10


def monitoring_section() -> None:
    monitors = list_monitors()
    listing, form = st.columns([2, 3], gap="large")
    with listing:
        st.subheader(_("Your monitors"))
        st.caption(
            _(
                "A monitor takes new dialogs on a schedule, judges them and raises alerts. "
                "It works while Chatcheck is running, even with the browser closed."
            )
        )
        for monitor in monitors:
            with st.container(border=True):
                _status(monitor.id)
                _missed(monitor)
                if current_viewer().is_administrator:
                    _buttons(monitor)
    with form:
        if not current_viewer().is_administrator:
            st.info(_("Only an administrator can set up monitoring."))
        elif not list_checklists():
            empty_state(
                _("A monitor needs a checklist; make one first."),
                screen("checklists"),
                _("Go to Checklists"),
            )
        else:
            monitor_form(next((m for m in monitors if m.id == st.session_state.get(EDITED)), None))


@st.fragment(run_every=_REFRESH_SECONDS)
def _status(monitor_id: int) -> None:
    monitor = load_monitor(monitor_id)
    if monitor is None:
        return
    plan = monitor.plan
    st.markdown(f"**{plain(monitor_title(monitor))}**  \n{_state(monitor)}")
    facts = [
        plan.folder or plan.langfuse_address or feed_name(plan.feed),
        interval_name(plan.every_minutes),
        judge_name(plan.judge),
    ]
    if plan.share < 1:
        facts.append(_("A sample of {share}").format(share=formats.percent(plan.share)))
    if plan.daily_budget:
        facts.append(
            _("{spent} of {budget} spent today").format(
                spent=formats.money(spent_today(monitor, datetime.now(UTC))),
                budget=formats.money(plan.daily_budget),
            )
        )
    st.caption(plain(" · ".join(facts)))
    for alert in ongoing_alerts(monitor.id):
        if (
            not alert.finding.is_about_results
            and alert.finding.kind is not AlertKind.MISSED_DIALOGS
        ):
            # A file's cause is with the files, below.
            cause = "" if alert.finding.kind is AlertKind.UNREADABLE_FILE else alert.finding.cause
            st.warning(plain(f"{sentence_about(alert.finding)} {cause}"))
    if plan.feed is Feed.INBOX:
        _files(monitor)
        _left_out(monitor)


def _missed(monitor: Monitor) -> None:
    try:
        request = request_for_missed(monitor)
    except RefusedError:
        # The checklist or the judge is gone, which the monitor's own alert says.
        return
    if request is None:
        return
    plan = plan_run(current_viewer(), request)
    finding = Finding(kind=AlertKind.MISSED_DIALOGS, count=plan.dialogs)
    st.warning(plain(sentence_about(finding)))
    if is_under_way(plan):
        st.caption(_("They are being judged."))
    elif current_viewer().is_administrator:
        price = _("price unknown") if plan.cost is None else price_words(plan.cost).lower()
        with st.container(horizontal=True, gap="xsmall"):
            is_pressed = st.button(
                plain(_("Judge them ({price})").format(price=price)),
                type="primary",
                key=f"judge_missed_{monitor.id}",
                help=_("The daily budget does not apply to this run."),
            )
            st.button(
                _("Leave them"), key=f"leave_missed_{monitor.id}", on_click=_leave, args=(monitor,)
            )
        if is_pressed:
            with refusals_shown():
                start_and_show(request)


def _leave(monitor: Monitor) -> None:
    forget_missed(monitor.id, missed_dialogs(monitor.id))
    check_now(monitor.id)


def _state(monitor: Monitor) -> str:
    if monitor.paused:
        return ":material/pause_circle: " + pgettext("monitor", "Paused")
    if monitor.is_asked_for or monitor.checked_at is None:
        return ":material/sync: " + _("Checking now…")
    when = formats.moment(monitor.checked_at, time_zone())
    return ":material/schedule: " + _("Last checked {when}").format(when=when)


def _files(monitor: Monitor) -> None:
    files = inbox_files(monitor.id)
    if not files:
        st.caption(_("No files yet. Save your exports into this folder."))
        return
    states = {
        FileState.WAITING: _("Waiting: it may still be being written"),
        FileState.TAKEN: pgettext("file", "Read"),
        FileState.SET_ASIDE: _("Set aside"),
    }
    aside = [file for file in files if file.state is FileState.SET_ASIDE]
    title = _("Files read: {read}, waiting: {waiting}, set aside: {aside}").format(
        read=sum(file.state is FileState.TAKEN for file in files),
        waiting=sum(file.state is FileState.WAITING for file in files),
        aside=len(aside),
    )
    with st.expander(title, expanded=bool(aside), key=f"inbox_files_{monitor.id}"):
        for file in aside[:10]:
            st.text(file.cause)
        if aside and current_viewer().is_administrator:
            st.caption(
                _("Upload such a file once in Dialogs to show how it reads, then try it again.")
            )
            st.button(_("Try again"), key=f"retry_{monitor.id}", on_click=_retry, args=(monitor,))
        rows = [{_("File"): f.name, _("Status"): states[f.state]} for f in files[:200]]
        st.dataframe(rows, hide_index=True)


def _left_out(monitor: Monitor) -> None:
    files = left_out_of_files(monitor.id)
    if not files:
        return
    title = _("Files that were read in part: {count}").format(count=formats.number(len(files)))
    with st.expander(title, expanded=True, key=f"left_out_{monitor.id}"):
        is_long = len(files) > _FILES_IN_VIEW
        with st.container(height=320 if is_long else "content", border=False, gap="xsmall"):
            for left in files[:_FILES_LISTED]:
                st.markdown(f"**{plain(left.file.name)}**")
                for line in _lines_about(left):
                    st.caption(plain(line))
            if files[_FILES_LISTED:]:
                st.caption(_("The rest are under Dialogs → Past uploads."))


def _lines_about(left: LeftOut) -> list[str]:
    causes = {cause: retranslated(cause) for cause in {skip.cause for skip in left.skipped}}
    lines = skip_lines([s.model_copy(update={"cause": causes[s.cause]}) for s in left.skipped])
    if lines[_LINES_LISTED:]:
        lines[_LINES_LISTED:] = [_("The rest are under Dialogs → Past uploads.")]
    if left.kept_out:
        erased = ngettext(
            "{count} erased dialog was kept out.",
            "{count} erased dialogs were kept out.",
            left.kept_out,
        )
        lines.append(erased.format(count=formats.number(left.kept_out)))
    return lines


def _retry(monitor: Monitor) -> None:
    retry_set_aside(monitor.id)
    check_now(monitor.id)


def _buttons(monitor: Monitor) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        if monitor.paused:
            st.button(_("Resume"), key=f"resume_{monitor.id}", on_click=_resume, args=(monitor,))
        else:
            st.button(
                _("Check now"), key=f"check_{monitor.id}", on_click=check_now, args=(monitor.id,)
            )
            st.button(
                _("Pause"), key=f"pause_{monitor.id}", on_click=set_paused, args=(monitor.id, True)
            )
        st.button(
            _("Edit"),
            key=f"edit_monitor_{monitor.id}",
            on_click=partial(st.session_state.update, {EDITED: monitor.id}),
        )
        if st.button(_("Delete"), key=f"delete_monitor_{monitor.id}"):
            confirm(
                _("Delete the monitor “{name}”?").format(name=monitor_title(monitor)),
                _("Its alerts are deleted too. Dialogs, results and files stay."),
                _("Delete"),
                partial(delete_monitor, monitor),
            )


def _resume(monitor: Monitor) -> None:
    set_paused(monitor.id, False)
    check_now(monitor.id)

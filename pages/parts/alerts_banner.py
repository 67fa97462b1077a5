"""The alerts that still need attention, for the top of Overview."""

import streamlit as st

from core.domain.monitoring import Alert, Monitor
from core.monitoring.alerts.wording import monitor_title, place_of, sentence_about
from core.store.alerts import current_alerts, dismiss_alert
from core.store.monitors import list_monitors
from core.store.preferences import time_zone
from core.store.recipients import list_recipients
from core.translations import _, formats, ngettext, pgettext
from pages.parts.navigation import screen
from pages.parts.text import plain

_ALWAYS_SHOWN = 3


def open_alerts() -> None:
    """Draws nothing while all is well."""
    monitors = {monitor.id: monitor for monitor in list_monitors()}
    alerts = [alert for alert in current_alerts() if alert.monitor_id in monitors]
    if not alerts:
        return
    with st.container(border=True, gap="xsmall"):
        for alert in alerts[:_ALWAYS_SHOWN]:
            _show(alert, monitors[alert.monitor_id])
        if rest := alerts[_ALWAYS_SHOWN:]:
            more = ngettext("{count} more alert", "{count} more alerts", len(rest))
            with st.expander(more.format(count=len(rest))):
                for alert in rest:
                    _show(alert, monitors[alert.monitor_id])
        if any(recipient.failed_at for recipient in list_recipients()):
            st.page_link(
                screen("settings"),
                label=_("Some alerts could not be sent; check their addresses."),
                icon=":material/notifications_off:",
                query_params={"tab": "alerts"},
            )


def _show(alert: Alert, monitor: Monitor) -> None:
    name, parameters = place_of(alert.finding, monitor)
    where = f"{monitor_title(monitor)} · {formats.moment(alert.opened_at, time_zone())}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":red[:material/notifications_active:] **{plain(sentence_about(alert.finding))}** "
            f"&ensp;:gray[{plain(where)}]",
            width="stretch",
        )
        st.page_link(screen(name), label=pgettext("alert", "Open"), query_params=parameters)
        st.button(
            pgettext("alert", "Dismiss"),
            key=f"dismiss_alert_{alert.id}",
            type="tertiary",
            on_click=dismiss_alert,
            args=(alert.id,),
        )

"""Alerts as sentences and links. They are made of names and figures only, never of chat text."""

from collections.abc import Sequence
from urllib.parse import urlencode

from core.domain.monitoring import Alert, AlertKind, Finding, Monitor
from core.feeds.addresses import site_address
from core.server.https.encryption import with_served_scheme
from core.store.checklists import list_checklists
from core.store.monitors import load_monitor
from core.store.preferences import preference, save_preference
from core.store.sources import list_sources
from core.translations import _, ngettext
from core.translations.formats import number, percent

APP_ADDRESS = "app_address"
# Telegram cuts a message at 4,096 characters.
_MOST_IN_A_MESSAGE = 10


def app_address() -> str:
    return with_served_scheme(str(preference(APP_ADDRESS, "http://localhost:8501")))


def save_app_address(typed: str) -> None:
    save_preference(APP_ADDRESS, site_address(typed))


def monitor_title(monitor: Monitor) -> str:
    sources = {source.id: source.name for source in list_sources()}
    checklists = {entry.id: entry.name for entry in list_checklists(with_archived=True)}
    source = sources.get(monitor.source_id or 0, _("Deleted source"))
    checklist = checklists.get(monitor.checklist_id or 0, _("Deleted checklist"))
    return f"{source} · {checklist}"


def sentence_about(finding: Finding) -> str:
    sentences = {
        AlertKind.CRITICAL_FAILURE: ngettext(
            "The critical criterion “{name}” failed in {count} dialog.",
            "The critical criterion “{name}” failed in {count} dialogs.",
            finding.count,
        ),
        AlertKind.BELOW_TARGET: ngettext(
            "“{name}” is at {rate} in {count} dialog, below its target of {expected}.",
            "“{name}” is at {rate} in {count} dialogs, below its target of {expected}.",
            finding.count,
        ),
        AlertKind.DROP: ngettext(
            "“{name}” dropped from {expected} to {rate} in {count} dialog.",
            "“{name}” dropped from {expected} to {rate} in {count} dialogs.",
            finding.count,
        ),
        AlertKind.NOT_COLLECTING: _("Monitoring cannot collect new dialogs."),
        AlertKind.UNREADABLE_FILE: _("A file in the inbox cannot be read and was set aside."),
        AlertKind.UNREAD_SHEETS: ngettext(
            "{count} sheet or zipped file in the inbox was not read.",
            "{count} sheets or zipped files in the inbox were not read.",
            finding.count,
        ),
        AlertKind.UNREAD_ROWS: ngettext(
            "{count} row of the inbox's files was not read.",
            "{count} rows of the inbox's files were not read.",
            finding.count,
        ),
        AlertKind.MISSED_DIALOGS: ngettext(
            "{count} dialog was not judged within seven days of arriving.",
            "{count} dialogs were not judged within seven days of arriving.",
            finding.count,
        ),
        AlertKind.SILENCE: ngettext(
            "No new dialogs have arrived for {count} day.",
            "No new dialogs have arrived for {count} days.",
            finding.count,
        ),
        AlertKind.NOT_JUDGING: _("Monitoring cannot judge new dialogs."),
        AlertKind.BUDGET_SPENT: _("Today's budget is spent; the other dialogs wait for tomorrow."),
        AlertKind.SCORES_NOT_SENT: _("Results cannot be sent back to Langfuse."),
    }
    return sentences[finding.kind].format(
        name=finding.criterion_name or _("Overall score"),
        count=number(finding.count),
        rate=percent(finding.rate),
        expected=percent(finding.expected),
    )


def place_of(finding: Finding, monitor: Monitor) -> tuple[str, dict[str, str]]:
    """The screen that shows more, and its parameters."""
    if not finding.is_about_results:
        return "settings", {"tab": "monitoring"}
    scope = {
        "checklist": str(monitor.checklist_id),
        "source": str(monitor.source_id),
        "judge": finding.judge,
    }
    if finding.since:
        scope["from"] = finding.since.isoformat()
    failures = {"criterion": finding.criterion, "outcome": "fail"} if finding.criterion else {}
    return "results", scope | failures


def message_about(alerts: Sequence[Alert]) -> tuple[str, str]:
    """A title and a body."""
    paragraphs = []
    for alert in alerts[:_MOST_IN_A_MESSAGE]:
        if monitor := load_monitor(alert.monitor_id):
            screen, parameters = place_of(alert.finding, monitor)
            link = f"{app_address()}/{screen}?{urlencode(parameters)}"
            paragraphs.append(f"{monitor_title(monitor)}\n{sentence_about(alert.finding)}\n{link}")
    if len(alerts) > _MOST_IN_A_MESSAGE:
        paragraphs.append(_("The rest are on Overview:") + f"\n{app_address()}")
    title = ngettext("Chatcheck: {count} new alert", "Chatcheck: {count} new alerts", len(alerts))
    return title.format(count=len(alerts)), "\n\n".join(paragraphs)

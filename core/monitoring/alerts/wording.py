"""Alerts as sentences and links. They are made of names and figures only, never of chat text."""

from collections.abc import Sequence
from urllib.parse import urlencode, urlsplit

from core.domain.monitoring import Alert, AlertKind, Monitor, MonitorProblem
from core.judges.addresses import site_address
from core.rights import OWNER, for_administrators, for_members
from core.store.checklists import list_checklists
from core.store.monitors import load_monitor
from core.store.preferences import preference, save_preference
from core.store.sources import list_sources
from core.translations import _, ngettext
from core.translations.formats import number, percent

_APP_ADDRESS = "app_address"
# Telegram cuts a message at 4,096 characters.
_MOST_IN_A_MESSAGE = 10

_https_port: int | None = None


def note_https_port(port: int | None) -> None:
    """The server says where it speaks HTTPS, so that an address saved as http:// follows it."""
    global _https_port
    _https_port = port


@for_members
def app_address(unless_saved: str = "http://localhost:8501") -> str:
    address = str(preference(_APP_ADDRESS, unless_saved))
    parts = urlsplit(address)
    has_moved = _https_port and (parts.scheme, parts.port) == ("http", _https_port)
    return parts._replace(scheme="https").geturl() if has_moved else address


@for_administrators
def save_app_address(typed: str) -> None:
    save_preference(_APP_ADDRESS, site_address(typed))


def monitor_title(monitor: Monitor) -> str:
    sources = {source.id: source.name for source in list_sources()}
    checklists = {entry.id: entry.name for entry in list_checklists(with_archived=True)}
    source = sources.get(monitor.source_id or 0, _("Deleted source"))
    checklist = checklists.get(monitor.checklist_id or 0, _("Deleted checklist"))
    return f"{source} · {checklist}"


def sentence_about(problem: MonitorProblem) -> str:
    sentences = {
        AlertKind.CRITICAL_FAILURE: ngettext(
            "The critical criterion “{name}” failed in {count} dialog.",
            "The critical criterion “{name}” failed in {count} dialogs.",
            problem.count,
        ),
        AlertKind.BELOW_TARGET: ngettext(
            "“{name}” is at {rate} in {count} dialog, below its target of {expected}.",
            "“{name}” is at {rate} in {count} dialogs, below its target of {expected}.",
            problem.count,
        ),
        AlertKind.DROP: ngettext(
            "“{name}” dropped from {expected} to {rate} in {count} dialog.",
            "“{name}” dropped from {expected} to {rate} in {count} dialogs.",
            problem.count,
        ),
        AlertKind.NOT_COLLECTING: _("Monitoring cannot collect new dialogs."),
        AlertKind.UNREADABLE_FILE: _("A file in the inbox cannot be read and was set aside."),
        AlertKind.UNREAD_SHEETS: ngettext(
            "{count} sheet or zipped file in the inbox was not read.",
            "{count} sheets or zipped files in the inbox were not read.",
            problem.count,
        ),
        AlertKind.UNREAD_ROWS: ngettext(
            "{count} row of the inbox's files was not read.",
            "{count} rows of the inbox's files were not read.",
            problem.count,
        ),
        AlertKind.UNREAD_TRACES: ngettext(
            "{count} Langfuse trace was not read in full; check its input and output.",
            "{count} Langfuse traces were not read in full; check their input and output.",
            problem.count,
        ),
        AlertKind.MISSED_DIALOGS: ngettext(
            "{count} dialog was not judged within seven days of arriving.",
            "{count} dialogs were not judged within seven days of arriving.",
            problem.count,
        ),
        AlertKind.SILENCE: ngettext(
            "No new dialogs have arrived for {count} day.",
            "No new dialogs have arrived for {count} days.",
            problem.count,
        ),
        AlertKind.NOT_JUDGING: _("Monitoring cannot judge new dialogs."),
        AlertKind.BUDGET_SPENT: _("Today's budget is spent; the other dialogs wait for tomorrow."),
        AlertKind.SCORES_NOT_SENT: _("Results cannot be sent back to Langfuse."),
    }
    return sentences[problem.kind].format(
        name=problem.criterion_name or _("Overall score"),
        count=number(problem.count),
        rate=percent(problem.rate),
        expected=percent(problem.expected),
    )


def place_of(problem: MonitorProblem, monitor: Monitor) -> tuple[str, dict[str, str]]:
    """The screen that shows more, and its parameters."""
    if not problem.is_about_results:
        return "settings", {"tab": "monitoring"}
    scope = {
        "checklist": str(monitor.checklist_id),
        "source": str(monitor.source_id),
        "judge": problem.judge,
    }
    if problem.since:
        scope["from"] = problem.since.isoformat()
    failures = {"criterion": problem.criterion, "outcome": "fail"} if problem.criterion else {}
    return "results", scope | failures


def message_about(alerts: Sequence[Alert]) -> tuple[str, str]:
    """A title and a body."""
    paragraphs = []
    for alert in alerts[:_MOST_IN_A_MESSAGE]:
        if monitor := load_monitor(alert.monitor_id):
            screen, parameters = place_of(alert.problem, monitor)
            link = f"{app_address(OWNER)}/{screen}?{urlencode(parameters)}"
            paragraphs.append(f"{monitor_title(monitor)}\n{sentence_about(alert.problem)}\n{link}")
    if len(alerts) > _MOST_IN_A_MESSAGE:
        paragraphs.append(_("The rest are on Overview:") + f"\n{app_address(OWNER)}")
    title = ngettext("Chatcheck: {count} new alert", "Chatcheck: {count} new alerts", len(alerts))
    return title.format(count=len(alerts)), "\n\n".join(paragraphs)

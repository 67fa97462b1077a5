"""Saving and deleting a monitor. What cannot work is refused while a person is there to hear."""

from datetime import UTC, datetime, timedelta

from core.domain.base import RefusedError
from core.domain.monitoring import Feed, Monitor, MonitorPlan
from core.feeds.addresses import langfuse_address
from core.feeds.inbox import checked_folder
from core.feeds.langfuse.client import Keys, Langfuse, save_keys, saved_keys
from core.judges.connections import open_judge
from core.runs.estimates import require_price
from core.store import monitors
from core.translations import _


def save_monitor(
    source_name: str,
    checklist_id: int,
    plan: MonitorPlan,
    *,
    public_key: str = "",
    secret_key: str = "",
    replacing: Monitor | None = None,
) -> Monitor:
    """With no Langfuse keys given, the saved ones are kept as long as the address is."""
    judge = open_judge(plan.judge)
    if plan.daily_budget is not None:
        require_price(judge)
    folder = checked_folder(plan.folder) if plan.feed is Feed.INBOX else ""
    address = langfuse_address(plan.langfuse_address) if plan.feed is Feed.LANGFUSE else ""
    keys = _working_keys(address, public_key, secret_key, replacing) if address else None
    plan = plan.model_copy(update={"folder": folder, "langfuse_address": address})
    saved = monitors.put_monitor(
        source_name, checklist_id, plan, replacing=replacing.id if replacing else None
    )
    if replacing:
        save_keys(replacing.id, replacing.plan.langfuse_address, None)
        if (replacing.plan.folder, replacing.source_id) != (folder, saved.source_id):
            monitors.forget_files(saved.id, [file.name for file in monitors.inbox_files(saved.id)])
    if keys:
        save_keys(saved.id, address, keys)
    return saved


def delete_monitor(monitor: Monitor) -> None:
    monitors.delete_monitor(monitor.id)
    save_keys(monitor.id, monitor.plan.langfuse_address, None)


def _working_keys(address: str, public: str, secret: str, replacing: Monitor | None) -> Keys:
    public, secret = (key.strip().strip('"') for key in (public, secret))
    keys = Keys(public, secret) if public and secret else None
    if replacing and not (public or secret):
        keys = saved_keys(replacing.id, address)
    if keys is None:
        raise RefusedError(_("Enter both Langfuse keys; saved ones never go to a new address."))
    # The prefixes say which is which, so keys pasted into each other's boxes still work.
    if keys.public.startswith("sk-") and keys.secret.startswith("pk-"):
        keys = Keys(keys.secret, keys.public)
    lately = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    with Langfuse(address, keys, keeps_retrying=False) as langfuse:
        next(langfuse.root_observations(limit=1, fromStartTime=lately))
    return keys

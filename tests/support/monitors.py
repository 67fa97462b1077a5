"""Monitors on made-up chats."""

import os
import threading
import time
from datetime import UTC, datetime, timedelta

from core.domain.monitoring import MonitorPlan
from core.feeds.registry import UploadsFeed
from core.monitoring.monitors import save_monitor
from core.monitoring.rounds import do_round
from core.rights import OWNER
from core.store.alerts import current_alerts
from tests.support.stored import JUDGE


def chats_csv(**replies):
    rows = [f"{id},customer,Question {id}\n{id},bot,{reply}\n" for id, reply in replies.items()]
    return "dialog_id,role,text\n" + "".join(rows)


def drop(folder, name, text, age=120):
    """A file that was finished `age` seconds ago."""
    draft = folder / f".{name}"
    draft.write_text(text, encoding="utf-8")
    os.utime(draft, (time.time() - age,) * 2)
    draft.replace(folder / name)


def monitor_for(version, feed=None, *, keys=("", ""), replacing=None, **settings):
    plan = MonitorPlan(**{"feed": feed or UploadsFeed(), "judge": JUDGE, **settings})
    credentials = {"public_key": keys[0], "secret_key": keys[1]}
    return save_monitor(OWNER, "Support bot", version.checklist_id, plan, credentials, replacing)


def one_round(monitor, **later):
    do_round(monitor.id, threading.Event(), lambda: datetime.now(UTC) + timedelta(**later))


def open_kinds():
    return [alert.problem.kind.value for alert in current_alerts()]

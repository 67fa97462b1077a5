"""Looking after the stored data: backups, erasing, and the chores that the app does hourly."""

import logging
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager

from core.domain.activity import Action
from core.domain.erasures import ErasureWay
from core.rights import Viewer, for_administrators
from core.settings.disk import clear_leftovers
from core.settings.threads import alongside
from core.store import backups, daily_backups, erased, erasure, quotations, restoring, retention
from core.store import safety_copies as copies
from core.store.activity import record_activity
from core.store.backups import backup_name, is_encrypted, pg_dump_advice
from core.store.quotations import Place, Quotation
from core.store.restoring import Change, Restored
from core.store.safety_copies import SafetyCopy
from core.team.activity import recorded
from core.team.assignments import fill_every_queue

__all__ = [
    "Change",
    "Place",
    "Quotation",
    "Restored",
    "SafetyCopy",
    "backup_name",
    "is_encrypted",
    "pg_dump_advice",
]

EVERY_SECONDS = 3600

_log = logging.getLogger(__name__)

write_backup = recorded(Action.BACKED_UP, backups.write_backup)
has_room_for_backup = for_administrators(backups.has_room_for_backup)
preview_restore = for_administrators(restoring.preview_restore)
restore_backup = recorded(Action.RESTORED, restoring.restore_backup)
safety_copies = for_administrators(copies.safety_copies)
delete_safety_copy = for_administrators(copies.delete_safety_copy)
backs_up_daily = for_administrators(daily_backups.backs_up_daily)
set_daily_backups = for_administrators(daily_backups.set_daily_backups)
has_room_for_daily_backup = for_administrators(daily_backups.has_room_for_daily_backup)

dialogs_named = for_administrators(retention.dialogs_named)
dialogs_of_person = for_administrators(retention.dialogs_of_person)
dialogs_older_than = for_administrators(retention.older_than)
find_quotations = for_administrators(quotations.find_quotations)
is_wipe_due = for_administrators(erasure.is_wipe_due)
retention_days = for_administrators(retention.retention_days)
list_erasures = for_administrators(erased.list_erasures)
let_erasure_in = for_administrators(erased.let_erasure_in)


def erase_dialogs(
    viewer: Viewer,
    numbers: Sequence[int],
    way: ErasureWay = ErasureWay.ID,
    quoted_in: Sequence[Quotation] = (),
) -> int:
    """Returns how many there were."""
    viewer.require_administrator()
    return erasure.erase_dialogs(numbers, way, author=viewer.name, quotations=quoted_in)


def set_retention(viewer: Viewer, days: int | None, quoted_in: Sequence[Quotation] = ()) -> int:
    """None keeps dialogs for good. Those already older are erased at once, and counted."""
    viewer.require_administrator()
    retention.save_retention_days(days)
    record_activity(viewer.name, Action.SET_RETENTION, count=days)
    return retention.apply_retention(quoted_in)


def let_ids_in(viewer: Viewer, typed: str) -> int:
    """Returns how many erased dialogs may come back with their next upload."""
    viewer.require_administrator()
    return erased.let_ids_in(retention.ids_in(typed, erased.is_id_kept_out))


def housekeeping() -> AbstractContextManager[None]:
    """Does the chores at once, and then every hour until the block ends."""
    return alongside(_do_chores, "housekeeping")


def _erase_what_is_due() -> None:
    """Erasing by the rule finishes earlier erasures too."""
    if retention.retention_days() is None:
        erasure.finish_erasures()
    else:
        retention.apply_retention()


def _do_chores(ended: threading.Event) -> None:
    chores = (
        clear_leftovers,
        copies.expire_replaced_copies,
        _erase_what_is_due,
        fill_every_queue,
        daily_backups.keep_daily_backups,
    )
    while True:
        for chore in chores:
            try:
                chore()
            except Exception:
                _log.exception("%s failed, and will be tried again in an hour", chore.__name__)
        if ended.wait(EVERY_SECONDS):
            return

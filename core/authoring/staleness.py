"""Rules and prices change, so a checklist that nobody has looked at for long needs a review."""

from datetime import UTC, datetime

from core.domain.checklists import ChecklistEntry

STALE_AFTER_DAYS = 90


def days_since_review(entry: ChecklistEntry) -> int:
    return (datetime.now(UTC) - entry.reviewed_at).days


def is_stale(entry: ChecklistEntry) -> bool:
    in_use = not (entry.archived or entry.is_sample)
    return in_use and days_since_review(entry) >= STALE_AFTER_DAYS

"""Small settings chosen in the app."""

import json
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal

from core.domain.base import RefusedError
from core.settings.environment import environment
from core.store.database import put, reading, writing
from core.store.tables.settings import PreferenceRow
from core.translations import _

TIME_ZONE = "time_zone"


def preference(name: str, default: Any = None) -> Any:
    with reading() as session:
        row = session.get(PreferenceRow, name)
    return json.loads(row.value) if row else default


def save_preference(name: str, value: object) -> None:
    with writing() as session:
        put(session, PreferenceRow, [{"name": name, "value": json.dumps(value)}])


def time_zone() -> ZoneInfo:
    """The zone of days and weeks, and of times that a file gives without one."""
    name = environment().timezone or preference(TIME_ZONE) or tzlocal.get_localzone_name()
    try:
        return ZoneInfo(name or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise RefusedError(
            _("The time zone “{name}” is unknown; use a name such as Europe/London.").format(
                name=name
            )
        ) from error

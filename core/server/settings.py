"""What holds for everyone: the time zone, how the live check decides, and a token's limit."""

from enum import StrEnum

from pydantic import Field

from core.domain.base import Frozen
from core.domain.checklists import Language
from core.rights import Viewer
from core.store import preferences
from core.translations import _, using_language

LONGEST_DEADLINE_SECONDS = 120
_PREFERENCE = "live_check"

time_zone = preferences.time_zone


class Decision(StrEnum):
    ALLOW = "allow"
    BLOCK = "block"


class ApiSettings(Frozen):
    """With no `judge`, each checklist is checked by the one it was last run with."""

    judge: str | None = None
    threshold: float = Field(default=0.8, ge=0, le=1)
    deadline_seconds: float = Field(default=10.0, gt=0, le=LONGEST_DEADLINE_SECONDS)
    when_unjudged: Decision = Decision.BLOCK
    fallback_reply: str = ""
    requests_a_minute: int = Field(default=3000, ge=1)


def save_time_zone(viewer: Viewer, name: str) -> None:
    viewer.require_administrator()
    preferences.save_preference(preferences.TIME_ZONE, name)


def api_settings() -> ApiSettings:
    return ApiSettings(**preferences.preference(_PREFERENCE, {}))


def save_api_settings(viewer: Viewer, settings: ApiSettings) -> None:
    viewer.require_administrator()
    preferences.save_preference(_PREFERENCE, settings.model_dump(mode="json"))


def usual_fallback_reply(language: Language) -> str:
    with using_language(language):
        return _("Sorry, I can't answer that reliably. Please ask one of our team.")

from functools import partial

from core.rights import OWNER
from core.server import settings
from core.server.settings import ApiSettings, Decision, api_settings, usual_fallback_reply

__all__ = ["ApiSettings", "Decision", "api_settings", "usual_fallback_reply"]
save_api_settings = partial(settings.save_api_settings, OWNER)

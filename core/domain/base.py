"""What every type of the vocabulary shares."""

import hashlib
import json

from pydantic import BaseModel, ConfigDict

_COMPACT_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class Frozen(BaseModel):
    # Building validators on first use keeps a command's start short.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class RefusedError(Exception):
    """Input or settings that cannot be used. The text names the cause and the next step."""


def fingerprint(*parts: object) -> str:
    """A digest of JSON-like values. Stored keys depend on it, so it must never change."""
    return hashlib.sha256(_COMPACT_JSON.encode(parts).encode()).hexdigest()[:32]

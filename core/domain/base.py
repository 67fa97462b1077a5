"""What every type of the vocabulary shares."""

import hashlib
import json

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Building validators on first use keeps a command's start short.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class RefusedError(Exception):
    """Input or settings that cannot be used. The text names the cause and the next step."""


def fingerprint(*parts: object) -> str:
    """A digest of JSON-like values. Stored keys depend on it, so it must never change."""
    text = json.dumps(parts, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:32]

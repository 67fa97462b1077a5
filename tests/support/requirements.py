"""Some tests need more than Python. They skip where it is missing, but never in CI."""

import os

import pytest


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_model():
    from core.judges.builtin.download import is_downloaded

    require(is_downloaded(), "the built-in judge's model is missing: see docs/builtin-judge.md")

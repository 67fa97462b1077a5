"""Accounts for tests."""

import pytest
from argon2 import PasswordHasher, profiles

PASSWORD = "blue kettle flies"


@pytest.fixture
def quick_hashes(monkeypatch):
    """Real Argon2, without the cost that makes guessing slow."""
    hasher = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr("core.store.accounts._hasher", hasher)

"""Accounts for tests."""

import pytest
from argon2 import PasswordHasher, profiles

PASSWORD = "blue kettle flies"


@pytest.fixture
def quick_hashes(monkeypatch):
    """Real Argon2, without the cost that makes guessing slow."""
    hasher = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr("core.store.credentials.password_hasher", hasher)


@pytest.fixture
def look_as(monkeypatch, quick_hashes):
    """Opens later screens as Anna, the administrator, or Boris, a member."""
    import streamlit as st

    from core.server.guard import SESSION_TOKEN_HEADER
    from core.store import accounts, sign_ins

    accounts.add_account("Anna", PASSWORD)
    accounts.add_account("Boris", PASSWORD)

    def look(name):
        headers = {SESSION_TOKEN_HEADER: sign_ins.sign_in(name, PASSWORD)}
        monkeypatch.setattr(type(st.context), "headers", headers)

    return look

import os
import sys

# Without cached bytecode, every process that a test starts would compile everything again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

import pytest
from hypothesis import settings

from core.settings.environment import reread_environment
from core.store.database import close_database

pytest_plugins = [
    "tests.support.provider",
    "tests.support.postgres",
    "tests.support.accounts",
    "tests.support.shortcuts",
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since some test is always waiting for a server."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A data folder per test, and no key that could reach a real provider."""
    for name in list(os.environ):
        if name.startswith(("CHATCHECK_", "OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CHATCHECK_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CHATCHECK_TIMEZONE", "UTC")
    reread_environment()
    yield tmp_path / "home"
    close_database()
    reread_environment()

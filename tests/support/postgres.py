"""A real PostgreSQL on loopback. `pytest --postgres` runs any tests on it instead of SQLite."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from core.settings.environment import reread_environment
from core.store.database import close_database, open_database
from tests.support.app import free_port
from tests.support.requirements import require

# Debian keeps the server's programs off the PATH.
PG_CTL = shutil.which("pg_ctl") or max(
    Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None
)


@contextmanager
def running_postgres():
    """Yields a function that makes a new database and returns its URL."""
    import psycopg

    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        # The server refuses to run as root.
        user = "postgres" if getattr(os, "geteuid", lambda: 1)() == 0 else None
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*arguments):
            command = [PG_CTL, "-s", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        def new_database(template="template1"):
            name = f"test_{uuid4().hex}"
            with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            return f"{server}/{name}"

        server = f"postgresql://chatcheck@127.0.0.1:{port}"
        pg_ctl("init", "-o", "-U chatcheck -A trust -E UTF8 --no-locale --no-sync")
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        pg_ctl("start", "-w", "-l", f"{folder}/log", "-o", settings)
        try:
            yield new_database
        finally:
            pg_ctl("stop", "-m", "immediate")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="use PostgreSQL instead of SQLite")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: about SQLite's file; --postgres skips it")


@pytest.fixture(scope="session")
def new_postgres_database():
    require(PG_CTL, "PostgreSQL is not installed.")
    with running_postgres() as new_database:
        yield new_database


@pytest.fixture(scope="session")
def postgres_template(new_postgres_database, tmp_path_factory):
    """A database with the tables in it: copying one is quicker than building them."""
    url = make_url(new_postgres_database()).set(drivername="postgresql+psycopg")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHATCHECK_HOME", str(tmp_path_factory.mktemp("template")))
        reread_environment()
        open_database(url).dispose()
    reread_environment()
    return url.database


@pytest.fixture
def postgres(home, new_postgres_database, postgres_template, monkeypatch):
    """The test, and the processes it starts, use a new database. Gives its URL."""
    url = new_postgres_database(postgres_template)
    monkeypatch.setenv("CHATCHECK_DATABASE_URL", url)
    close_database()
    reread_environment()
    return url


@pytest.fixture(autouse=True)
def _chosen_database(request):
    if not request.config.getoption("--postgres"):
        return
    if request.node.get_closest_marker("sqlite_only"):
        pytest.skip("It is about SQLite's file.")
    request.getfixturevalue("postgres")

"""Work that a process does once, and that would otherwise be done again for every test."""

import gc
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import certifi
import pytest
from dbos import DBOS
from filelock import FileLock
from sqlalchemy import Engine, event, make_url
from sqlalchemy.orm import Mapper

from core.monitoring import rounds
from core.runs import background
from core.settings.environment import data_folder
from core.settings.privacy import OWNER_ONLY_FILE
from core.store import schema


class SharedStatements(dict):
    """SQLAlchemy keys a compiled statement by its engine's dialect, and each test has an engine."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


class BlankDatabases:
    """The first new SQLite database is built as the app builds it, and the rest are its copies."""

    def __init__(self):
        self._migrate, self._blank = schema._migrate, None

    def migrate(self, engine, *options):
        path = Path(engine.url.database)
        is_new = engine.dialect.name == "sqlite" and not path.stat().st_size
        if is_new and self._blank and self._copied_to(path):
            return
        self._migrate(engine, *options)
        if is_new and not self._blank:
            self._blank = sqlite3.connect(":memory:", check_same_thread=False)
            with closing(sqlite3.connect(path)) as built:
                built.backup(self._blank)

    def _copied_to(self, path):
        lock = FileLock(data_folder() / "migration.lock", mode=OWNER_ONLY_FILE)
        # A full disk is left for the app's own code to meet.
        with suppress(sqlite3.Error), lock, closing(sqlite3.connect(path)) as new:
            if not path.stat().st_size:
                new.execute("PRAGMA synchronous=OFF")
                self._blank.backup(new)
                new.execute("PRAGMA journal_mode=WAL")
                return True
        return False


class BlankQueues:
    """So too for DBOS, which migrates a new database step by step and then starts a second late."""

    def __init__(self):
        self._configuration, self._blank = background._configuration, None
        self._register = DBOS.register_queue

    def configuration(self, worker):
        configuration = self._configuration(worker)
        self._path = Path(make_url(configuration["system_database_url"]).database)
        if self._blank and self._path.exists():
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._path)) as new:
                if not new.execute("SELECT * FROM sqlite_master").fetchone():
                    self._blank.backup(new)
        return configuration

    def register_queue(self, name, **options):
        queue = self._register(name, **options)
        if name == background._CHUNKS and not self._blank and self._path.exists():
            blank = sqlite3.connect(":memory:", check_same_thread=False)
            with closing(sqlite3.connect(self._path)) as built:
                built.backup(blank)
            if not blank.execute("SELECT * FROM workflow_status").fetchone():
                self._blank = blank
        return queue


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def pytest_sessionfinish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _shortcuts(tmp_path_factory):
    statements = SharedStatements()

    @event.listens_for(Engine, "engine_connect")
    def share_statements(connection):
        connection.execution_options(compiled_cache=statements)
        # Only a power cut would show the difference.
        if connection.dialect.name == "sqlite" and not connection.info.get("is_unsynced"):
            connection.info["is_unsynced"] = True
            with suppress(sqlite3.Error):
                connection.connection.execute("PRAGMA synchronous=OFF")

    # Every HTTP client reads all the trusted certificates, and no test leaves this computer.
    folder = tmp_path_factory.mktemp("certificates")
    first, end, _rest = Path(certifi.where()).read_text("utf-8").partition("END CERTIFICATE-----")
    (folder / "one.pem").write_text(f"{first}{end}\n", "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Mapper, "_compiled_cache", statements)
        patch.setattr(schema, "_migrate", BlankDatabases().migrate)
        queues = BlankQueues()
        patch.setattr(background, "_configuration", queues.configuration)
        patch.setattr(DBOS, "register_queue", queues.register_queue)
        patch.setattr(rounds, "LOOK_AT_RUN_SECONDS", 0.03)
        patch.setenv("SSL_CERT_FILE", os.fspath(folder / "one.pem"))
        patch.setenv("SSL_CERT_DIR", os.fspath(folder))
        yield

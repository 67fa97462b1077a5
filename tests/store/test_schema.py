import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from core.domain.base import RefusedError
from core.store.checklists import list_checklists
from core.store.database import close_database, engine, sqlite_path
from core.store.schema import apply_migrations
from core.store.tables import all_tables
from tests.support.stored import criterion, store_checklist


def test_the_migrations_build_the_tables_that_the_models_describe():
    with create_engine("sqlite://").begin() as connection:
        apply_migrations(connection)
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def test_the_migrations_build_the_same_tables_on_postgresql(new_postgres_database):
    url = new_postgres_database().replace("postgresql:", "postgresql+psycopg:")
    with create_engine(url).begin() as connection:
        apply_migrations(connection)
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


@pytest.mark.sqlite_only
def test_the_database_uses_wal_and_foreign_keys_after_a_restart():
    store_checklist(criterion("polite"))
    close_database()
    assert [entry.name for entry in list_checklists()] == ["Support"]
    with engine().connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


@pytest.mark.sqlite_only
def test_a_database_from_a_newer_release_is_refused_untouched():
    engine()
    close_database()
    with closing(sqlite3.connect(sqlite_path())) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    before = sqlite_path().read_bytes()
    with pytest.raises(RefusedError, match="newer Chatcheck"):
        engine()
    assert sqlite_path().read_bytes() == before


@pytest.mark.sqlite_only
def test_a_damaged_database_is_refused_untouched():
    sqlite_path().write_bytes(b"not a database" * 100)
    with pytest.raises(RefusedError, match="restore a backup"):
        engine()
    assert sqlite_path().read_bytes() == b"not a database" * 100

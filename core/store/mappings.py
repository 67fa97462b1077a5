"""Remembered mappings, kept as the importer's JSON."""

from sqlmodel import col, delete

from core.settings.environment import environment
from core.store.database import put, reading, sqlite_path, writing
from core.store.tables.mappings import MappingRow


def find_mapping(signature: str) -> str | None:
    # A preview stores nothing, not even an empty database.
    if environment().database_url is None and not sqlite_path().exists():
        return None
    with reading() as session:
        row = session.get(MappingRow, signature)
    return row.body if row else None


def save_mapping(signature: str, body: str) -> None:
    with writing() as session:
        put(session, MappingRow, [{"signature": signature, "body": body}])


def forget_mapping(signature: str) -> None:
    with writing() as session:
        session.exec(delete(MappingRow).where(col(MappingRow.signature) == signature))

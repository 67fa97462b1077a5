"""Saved connections to hosted judges."""

from sqlmodel import col, delete, select

from core.domain.connections import Connection
from core.store.database import reading, writing
from core.store.tables.settings import ConnectionRow


def saved_connections() -> list[Connection]:
    """In the order they were added."""
    with reading() as session:
        rows = session.exec(select(ConnectionRow).order_by(col(ConnectionRow.id)))
        return [Connection(**row.model_dump(exclude={"id"})) for row in rows]


def put_connection(connection: Connection, *, replacing: str | None = None) -> None:
    name = replacing or connection.name
    with writing() as session:
        row = session.exec(select(ConnectionRow).where(ConnectionRow.name == name)).first()
        values = connection.model_dump(mode="json")
        session.add(row.sqlmodel_update(values) if row else ConnectionRow(**values))


def delete_connection(name: str) -> None:
    with writing() as session:
        session.exec(delete(ConnectionRow).where(col(ConnectionRow.name) == name))

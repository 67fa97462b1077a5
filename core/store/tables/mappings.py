from sqlmodel import Field, SQLModel


class MappingRow(SQLModel, table=True):
    """The user's corrections to how files with one set of columns are read."""

    __tablename__ = "mapping"

    signature: str = Field(primary_key=True)
    body: str

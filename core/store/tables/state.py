from sqlmodel import Field, SQLModel


class PreferenceRow(SQLModel, table=True):
    __tablename__ = "preference"

    name: str = Field(primary_key=True)
    value: str


class RevisionRow(SQLModel, table=True):
    """Changes whenever its subject does, which tells every process that its arrays are old."""

    __tablename__ = "revision"

    subject: str = Field(primary_key=True)
    stamp: str

from sqlmodel import Field, SQLModel


class ConnectionRow(SQLModel, table=True):
    """Holds no key: keys stay outside the database and its backups."""

    __tablename__ = "connection"

    id: int | None = Field(default=None, primary_key=True)
    name: str = Field(unique=True)
    preset: str
    model: str
    address: str
    folder_id: str
    input_price: float | None
    output_price: float | None
    context_tokens: int | None

"""What a labels file or a reviewed report can name a dialog by."""

from typing import NamedTuple

from sqlmodel import select

from core.store.database import reading
from core.store.dialog_rows import NOT_JOINED
from core.store.tables.dialogs import DialogRow


class Identity(NamedTuple):
    number: int
    source_id: int
    file_id: str | None
    messages_fingerprint: str


def dialog_identities() -> list[Identity]:
    query = select(
        DialogRow.id, DialogRow.source_id, DialogRow.file_id, DialogRow.messages_fingerprint
    )
    with reading() as session:
        return [Identity(*row) for row in session.connection().execute(query.where(NOT_JOINED))]

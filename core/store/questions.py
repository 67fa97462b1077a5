"""What the customer asked, by which two runs of the same test questions are paired."""

from functools import lru_cache

import numpy as np
from pydantic_core import from_json
from sqlmodel import col, select

from core.domain.dialogs import Role
from core.domain.filters import searchable
from core.store import revisions
from core.store.arrays import Numbers
from core.store.database import in_batches, reading
from core.store.tables.dialogs import DialogTextRow


def question_keys(numbers: Numbers) -> list[int | None]:
    """Equal for dialogs whose customers wrote the same words; None where they wrote nothing."""
    with reading() as session:
        stamp = revisions.stamp(session, revisions.DIALOGS)
    return _keys(numbers.astype(np.int64).tobytes(), stamp)


@lru_cache(maxsize=8)
def _keys(packed: bytes, stamp: str) -> list[int | None]:
    numbers = np.frombuffer(packed, dtype=np.int64).tolist()
    query = select(DialogTextRow.dialog_id, DialogTextRow.body)
    keys = {}
    with reading() as session:
        for batch in in_batches(numbers):
            for number, body in session.exec(query.where(col(DialogTextRow.dialog_id).in_(batch))):
                texts = (
                    m["text"] for m in from_json(body)["messages"] if m["role"] == Role.CUSTOMER
                )
                if words := searchable(" ".join(texts)).split():
                    keys[number] = hash(tuple(words))
    return [keys.get(number) for number in numbers]

"""Fetching a column of whole numbers straight into NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, String, cast
from sqlmodel import Session, func, select

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]


def fetch_numbers(session: Session, columns: list[Any], *where: ColumnElement[bool]) -> Numbers:
    """One row per column, in no set order. As one string it is several times faster than rows."""
    joined = [func.aggregate_strings(cast(column, String), " ") for column in columns]
    texts = session.connection().execute(select(*joined).where(*where)).one()
    return np.stack([np.fromstring(text or "", dtype=np.int64, sep=" ") for text in texts])


def positions_in(ordered: Numbers, wanted: Numbers) -> tuple[Numbers, Mask]:
    """Where the wanted numbers stand in an ascending array, and which of them are there at all."""
    positions = np.searchsorted(ordered, wanted)
    present = positions < len(ordered)
    present[present] = ordered[positions[present]] == wanted[present]
    return positions[present], present

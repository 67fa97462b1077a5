"""Fetching a column of whole numbers straight into NumPy."""

from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, String, cast
from sqlmodel import Session, func, select

from core.domain.arrays import Numbers


def fetch_numbers(session: Session, columns: list[Any], *where: ColumnElement[bool]) -> Numbers:
    """One row per column, in no set order. As one string it is several times faster than rows."""
    joined = [func.aggregate_strings(cast(column, String), " ") for column in columns]
    texts = session.connection().execute(select(*joined).where(*where)).one()
    return np.stack([np.fromstring(text or "", dtype=np.int64, sep=" ") for text in texts])


def fetch_grouped(
    session: Session, query: Any, number: Any
) -> tuple[Numbers, Numbers, list[tuple[Any, ...]]]:
    """Each row's `number`, ascending; its place among the query's distinct rows; and those rows."""
    listed = func.aggregate_strings(cast(number, String), " ")
    grouped = query.add_columns(func.count(), listed).group_by(*query.selected_columns)
    rows = session.connection().execute(grouped).all()
    numbers = np.fromstring(" ".join(row[-1] for row in rows), dtype=np.int64, sep=" ")
    places = np.repeat(np.arange(len(rows)), np.array([row[-2] for row in rows], dtype=np.int64))
    order = np.argsort(numbers)
    return numbers[order], places[order], [tuple(row[:-2]) for row in rows]

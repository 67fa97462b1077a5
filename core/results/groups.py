"""Dialogs in groups by a field, each holding just what a filter on its value finds."""

from typing import NamedTuple

import numpy as np

from core.analysis.matrix import Matrix
from core.domain.arrays import FieldColumn, Numbers
from core.domain.phrases import comparable, values_in
from core.results.people import Agents, names_people, spread_out


class Groups(NamedTuple):
    """Row `rows[i]` of the matrix is in group `column.codes[i]`, and may be in several."""

    rows: Numbers
    column: FieldColumn


def groups_of(matrix: Matrix, field: str) -> Groups:
    """For a field that names agents, each agent's group is the chats that they wrote in."""
    return (agent_groups if names_people(matrix, field) else field_groups)(matrix, field)


def agent_groups(matrix: Matrix, field: str) -> Groups:
    agents = Agents(matrix, field)
    return Groups(agents.rows, agents.names)


def field_groups(matrix: Matrix, field: str) -> Groups:
    return value_groups(matrix.records.field_column(field, matrix.dialogs.numbers))


def value_groups(column: FieldColumn) -> Groups:
    """A group for each tag, or else each value. Letter case makes no difference."""
    counts = np.bincount(column.codes, minlength=len(column.values))
    names, code_of = [""], {"": 0}
    members: list[list[int]] = [[0]] * len(counts)
    for cell in np.flatnonzero(counts).tolist():
        values = {comparable(one): one for one in values_in(column.name, column.values[cell])}
        for key, value in values.items():
            if code_of.setdefault(key, len(names)) == len(names):
                names.append(value)
        members[cell] = [code_of[key] for key in values] or [0]
    rows, codes = spread_out(members, column.codes)
    return Groups(rows, FieldColumn(codes, names))

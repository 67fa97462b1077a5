"""Which agents wrote in which dialogs, with the spellings of one name merged."""

import json
from dataclasses import dataclass

import numpy as np

from core.domain.fields import WRITERS, ComputedField
from core.store.arrays import Numbers
from core.store.fields import field_column, spellings


@dataclass(frozen=True)
class Writers:
    """Dialog i was written by `teams[codes[i]]`. The empty name is an agent who is not named.

    Code 0 is the empty team of the dialogs in which no agent's message has an author.
    """

    codes: Numbers
    teams: list[list[str]]


def writers_of(numbers: Numbers) -> Writers:
    column, merged = field_column(WRITERS, numbers), spellings()
    teams = [{merged.get(name, name) for name in json.loads(v or "[]")} for v in column.values]
    return Writers(column.codes, [sorted(team) for team in teams])


def agent_names(numbers: Numbers) -> list[str]:
    """Everyone who wrote in these dialogs or is assigned one."""
    writers = writers_of(numbers)
    names = {name for code in np.unique(writers.codes) for name in writers.teams[code] if name}
    names.update(field_column(ComputedField.ASSIGNEE, numbers).present_values())
    return sorted(names, key=str.casefold)

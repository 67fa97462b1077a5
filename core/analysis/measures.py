"""What is followed over time or compared: the overall score, a group's score, a pass rate."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.analysis.figures import Scores
from core.analysis.matrix import Matrix
from core.domain.checklists import Checklist, Criterion
from core.translations import _

# By position in `figures.OUTCOMES`.
_VALUE_OF_OUTCOME = np.array([1.0, 0.0, np.nan, np.nan])


class Kind(StrEnum):
    OVERALL = "overall"
    GROUP = "group"
    CRITERION = "criterion"


@dataclass(frozen=True)
class Measure:
    """`key` is the group's name or the criterion's key, and `columns` are those of the matrix."""

    kind: Kind
    key: str
    columns: tuple[int, ...]
    target: float | None = None
    criterion: Criterion | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}.{self.key}"

    @property
    def name(self) -> str:
        return self.criterion.short_name if self.criterion else self.key or _("Overall score")

    def values(self, matrix: Matrix) -> Scores:
        """One for each dialog: 1 or 0 for a criterion, else its score; NaN where none counts."""
        if self.kind is Kind.CRITERION:
            return _VALUE_OF_OUTCOME[matrix.outcomes[:, self.columns[0]]]
        return matrix.scores if self.kind is Kind.OVERALL else matrix.group_scores(self.key)


def measures_of(checklist: Checklist) -> list[Measure]:
    """The overall score, then each group, then each criterion."""
    criteria = list(enumerate(checklist.criteria))
    return [
        Measure(Kind.OVERALL, "", tuple(range(len(criteria))), checklist.target),
        *(
            Measure(Kind.GROUP, group, tuple(i for i, c in criteria if c.group == group))
            for group in checklist.groups
        ),
        *(Measure(Kind.CRITERION, c.key, (i,), c.target, c) for i, c in criteria),
    ]

"""Dialogs × criteria for one checklist version and one judge: what every figure starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from core.analysis import figures
from core.analysis.figures import OUTCOMES, Outcomes, Scores, Tally
from core.domain.arrays import DialogIndex, Mask, Numbers
from core.domain.checklists import Answer, Answerer, Checklist, ChecklistVersion, Criterion
from core.domain.records import Records
from core.domain.verdicts import JudgedUnder, Outcome
from core.domain.working_hours import MONDAY
from core.rights import Viewer
from core.translations import _

# By position in `figures.OUTCOMES`.
_VALUE_OF_OUTCOME = np.array([1.0, 0.0, np.nan, np.nan])


@dataclass(frozen=True)
class Matrix:
    """Each array has a row per dialog and a column per criterion. Index it to keep some rows."""

    # Whatever else is wanted of these rows is read from `records`, as this viewer.
    viewer: Viewer
    records: Records
    zone: ZoneInfo
    version: ChecklistVersion
    judge: str
    dialogs: DialogIndex
    # A label counts in place of the verdict in `outcomes`; `by_judge` is the judge or rule alone.
    outcomes: Outcomes
    by_judge: Outcomes
    labelled: Mask
    # Not judged because the attempt failed, rather than because none was made.
    errors: Mask
    # Judged under an older wording, or a reference that has since been corrected.
    outdated: Mask
    judged_under_ids: NDArray[np.int32]
    judged_under: dict[int, JudgedUnder]
    # The weekday on which a week begins.
    week_start: int = MONDAY

    def __len__(self) -> int:
        return len(self.dialogs)

    def __getitem__(self, rows: Mask | Numbers | slice) -> "Matrix":
        names = ("outcomes", "by_judge", "labelled", "errors", "outdated", "judged_under_ids")
        places = np.arange(len(self))[rows]
        # Taken this way, a column stays in one piece in memory.
        arrays = {name: getattr(self, name).T.take(places, axis=1).T for name in names}
        return replace(self, dialogs=self.dialogs[places], **arrays)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return self.version.checklist.criteria

    def column(self, key: str) -> int:
        return [criterion.key for criterion in self.criteria].index(key)

    def outcome(self, row: int, column: int) -> Outcome:
        return OUTCOMES[int(self.outcomes[row, column])]

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        return {c.key: figures.tally(self.outcomes[:, i]) for i, c in enumerate(self.criteria)}

    @cached_property
    def scores(self) -> Scores:
        return self._scores_over(slice(None), self.criteria)

    @property
    def score(self) -> float | None:
        return figures.mean_score(self.scores)

    def group_scores(self, group: str) -> Scores:
        columns = [i for i, criterion in enumerate(self.criteria) if criterion.group == group]
        return self._scores_over(columns, [self.criteria[i] for i in columns])

    def _scores_over(self, columns: list[int] | slice, criteria: Sequence[Criterion]) -> Scores:
        """A dialog that the judge has yet to reach has none.

        Rules answer every dialog, so under a sample the score would be theirs alone.
        """
        scores = figures.dialog_scores(self.outcomes[:, columns], criteria)
        if len({criterion.needs_judge for criterion in criteria if not criterion.signal}) < 2:
            return scores
        tried = (self.verdicts | self.labelled | self.errors) & self.for_judge
        missing, reached = (
            (cells & ~self.signals)[:, columns].any(axis=1) for cells in (self.missing, tried)
        )
        return np.where(missing & ~reached, np.nan, scores)

    @property
    def critical_failures(self) -> Mask:
        return figures.critical_failures(self.outcomes, self.criteria)

    @property
    def signals(self) -> Mask:
        """By column."""
        return np.array([criterion.signal for criterion in self.criteria], dtype=bool)

    def answered_by(self, answerer: Answerer) -> Mask:
        """By column."""
        return np.array([criterion.answerer is answerer for criterion in self.criteria], dtype=bool)

    @property
    def failures(self) -> Mask:
        """The cells that count against someone, which a signal's never do."""
        return np.asarray((self.outcomes == figures.FAIL) & ~self.signals)

    @property
    def raised(self) -> Mask:
        """The cells of signals whose answer is yes."""
        yes = [figures.PASS if c.good_answer is Answer.YES else figures.FAIL for c in self.criteria]
        return np.asarray((self.outcomes == np.array(yes, dtype=np.int8)) & self.signals)

    @property
    def awaiting(self) -> Mask:
        """The cells that wait for a person. They are not judged, but neither errors nor missing."""
        return np.asarray((self.outcomes == figures.NOT_JUDGED) & self.answered_by(Answerer.PERSON))

    @property
    def missing(self) -> Mask:
        """The cells that are not judged and that a run could fill."""
        return np.asarray((self.outcomes == figures.NOT_JUDGED) & self.answered_by(Answerer.JUDGE))

    @property
    def verdicts(self) -> Mask:
        """The cells in which this judge's verdict stands, whatever people have answered."""
        return np.asarray((self.by_judge != figures.NOT_JUDGED) & self.for_judge)

    @property
    def incomplete(self) -> Mask:
        """The dialogs for which a run could fill in more."""
        return np.asarray(self.missing.any(axis=1))

    @property
    def for_judge(self) -> Mask:
        """The cells that are a judge's to fill. One outside `only_for` is judged under nothing."""
        is_outside = (self.by_judge == figures.NOT_APPLICABLE) & (self.judged_under_ids == 0)
        return np.asarray(self.answered_by(Answerer.JUDGE) & ~is_outside)

    def needs_judging(self, prompt_version: str) -> Mask:
        """A judge's cells with no verdict, or one that today's question would not have produced."""
        older = [
            i for i, under in self.judged_under.items() if under.prompt_version != prompt_version
        ]
        unjudged = self.by_judge == figures.NOT_JUDGED
        due = unjudged | self.outdated | np.isin(self.judged_under_ids, older)
        return np.asarray(due & self.answered_by(Answerer.JUDGE))


class Kind(StrEnum):
    OVERALL = "overall"
    GROUP = "group"
    CRITERION = "criterion"
    SIGNAL = "signal"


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
        if self.criterion and self.kind is Kind.SIGNAL:
            passes = _VALUE_OF_OUTCOME[matrix.outcomes[:, self.columns[0]]]
            return passes if self.criterion.good_answer is Answer.YES else 1 - passes
        if self.kind is Kind.CRITERION:
            return _VALUE_OF_OUTCOME[matrix.outcomes[:, self.columns[0]]]
        return matrix.scores if self.kind is Kind.OVERALL else matrix.group_scores(self.key)


def sources_in(matrix: Matrix) -> list[int]:
    return np.flatnonzero(np.bincount(matrix.dialogs.source_ids)).tolist()


def measures_of(checklist: Checklist) -> list[Measure]:
    """The overall score, then each group, then each criterion. No signal is among them."""
    criteria = [(i, c) for i, c in enumerate(checklist.criteria) if not c.signal]
    return [
        Measure(Kind.OVERALL, "", tuple(i for i, _c in criteria), checklist.target),
        *(
            Measure(Kind.GROUP, group, tuple(i for i, c in criteria if c.group == group))
            for group in scored_groups(checklist)
        ),
        *(Measure(Kind.CRITERION, c.key, (i,), c.target, c) for i, c in criteria),
    ]


def signals_of(checklist: Checklist) -> list[Measure]:
    """A signal's figure is its share of yes, which is neither good nor bad and has no target."""
    criteria = enumerate(checklist.criteria)
    return [Measure(Kind.SIGNAL, c.key, (i,), None, c) for i, c in criteria if c.signal]


def scored_groups(checklist: Checklist) -> list[str]:
    return list(dict.fromkeys(c.group for c in checklist.criteria if c.group and not c.signal))

"""Rates period by period, flagged where they move beyond noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.figures import NOT_JUDGED, Scores
from core.analysis.matrix import Kind, Matrix, Measure, measures_of, signals_of
from core.analysis.periods import Period, Step, split_by_period
from core.analysis.rates import Change, Difference, Rate, compare_rates, rates_by
from core.domain.arrays import Mask, Numbers
from core.domain.checklists import Answerer

BASELINE_PERIODS = 4


@dataclass(frozen=True)
class Point:
    period: Period
    rate: Rate
    # Against the four periods before, on results of the same wording only.
    against_earlier: Difference
    # The first and last day of the periods that it was tested against.
    baseline: tuple[date | None, date | None]
    # Most of its results rest on another wording or set of criteria than the last point's.
    reworded: bool
    # It holds results of several wordings.
    mixed: bool
    # It is `reworded` only because one of the two periods still lacks some criteria's results.
    uneven: bool
    # It asks the last period's failures again, some of which would pass with nothing changed.
    retest: bool = False

    @property
    def flag(self) -> Change | None:
        change = self.against_earlier.change
        return None if change is Change.UNCLEAR else change


@dataclass(frozen=True)
class Series:
    """A point for each of the trend's periods."""

    measure: Measure
    points: list[Point]


@dataclass(frozen=True)
class Trend:
    """Only periods that hold a dialog are listed; `dialogs` counts them, judged or not."""

    step: Step
    periods: list[Period]
    dialogs: list[int]
    series: list[Series]
    signals: list[Series]

    @property
    def overall(self) -> Series:
        return self.series[0]

    @property
    def criteria(self) -> dict[str, Series]:
        return {s.measure.key: s for s in self.series if s.measure.kind is Kind.CRITERION}

    @property
    def signal_rises(self) -> list[tuple[Measure, Point]]:
        """The signals whose share of yes really rose in their latest period."""
        return [
            (series.measure, point)
            for series in self.signals
            for point in [point for point in _latest(series) if point.flag is Change.BETTER][:1]
        ]


def trend_over(
    matrix: Matrix, step: Step, periods: list[Period], places: Numbers, retests: set[int]
) -> Trend:
    """`places` gives each row's period, and `retests` the periods that only retest failures."""
    wordings = wording_codes(matrix)
    unasked = matrix.missing & ~matrix.errors
    of_people = matrix.answered_by(Answerer.PERSON)

    def series_of(measure: Measure, tested: int) -> Series:
        columns = list(measure.columns)
        wording = _row_codes([wordings[:, column] for column in columns], len(matrix))
        # A score over five criteria is no more comparable with one over six than two wordings are.
        parts = [wording, *(unasked[:, column] for column in columns)]
        if 0 < len(reviewed := [i for i in columns if of_people[i]]) < len(columns):
            parts.append(_mostly_reviewed(matrix, reviewed, places)[places])
        footing = _row_codes(parts, len(matrix))
        values = measure.values(matrix)
        return Series(measure, _points(periods, places, values, wording, footing, tested, retests))

    # Signals are tested apart, so that watching one more changes no flag on a score.
    families = measures_of(matrix.version.checklist), signals_of(matrix.version.checklist)
    scored, signals = ([series_of(one, len(family)) for one in family] for family in families)
    dialogs = np.bincount(places, minlength=len(periods)).tolist()
    return Trend(step, periods, dialogs, scored, signals)


def periods_of(matrix: Matrix, step: Step) -> tuple[list[Period], Numbers]:
    """The periods that hold a dialog, and each dated dialog's place among them."""
    times = matrix.dialogs.started_at[matrix.dialogs.dated]
    return split_by_period(times, step, matrix.zone, matrix.week_start)


def dated_only(matrix: Matrix) -> Matrix:
    """Undated dialogs count in totals, but belong to no period."""
    return matrix[matrix.dialogs.dated] if matrix.dialogs.undated_count else matrix


def wording_codes(matrix: Matrix) -> NDArray[np.int32]:
    """Dialogs × criteria: equal in a column where the judge was asked alike; 0 is the latest way.

    A reference that changed on a known date is a change in the world, and does not count here.
    """
    latest = matrix.judged_under.get(int(matrix.judged_under_ids.max(initial=0)))
    code_of = np.zeros((2, max(matrix.judged_under, default=0) + 1), dtype=np.int32)
    known: dict[tuple[str, str], int] = {}
    for number, under in matrix.judged_under.items():
        if latest and under.prompt_version != latest.prompt_version:
            code_of[0, number] = known.setdefault(("", under.prompt_version), len(known) + 1)
        older = (under.wording_fingerprint, under.prompt_version)
        code_of[1, number] = known.setdefault(older, len(known) + 1)
    if not (code_of[0].any() or matrix.outdated.any()):
        return np.zeros_like(matrix.judged_under_ids)
    codes = code_of[matrix.outdated.view(np.int8), matrix.judged_under_ids]
    return np.where(matrix.by_judge == NOT_JUDGED, np.int32(0), codes)


def _mostly_reviewed(matrix: Matrix, columns: list[int], places: Numbers) -> Mask:
    """By period. A week is not worse for being the only one in which people gave their answers."""
    answered, awaiting = (
        np.bincount(places, cells[:, columns].sum(axis=1))
        for cells in (matrix.labelled, matrix.awaiting)
    )
    # A period in which they had nothing to answer is like the one before it.
    asked = np.maximum.accumulate(np.arange(len(answered)) * (answered + awaiting > 0))
    return np.asarray(answered > awaiting)[asked]


def _latest(series: Series) -> list[Point]:
    """The last point, and the one before it while the last has only just begun."""
    points = [point for point in series.points if point.rate.count][-2:]
    return points if points and points[-1].rate.count * 4 < points[0].rate.count else points[-1:]


def _row_codes(columns: Sequence[NDArray[Any]], rows: int) -> Numbers:
    """Small numbers that are equal for equal rows."""
    codes, last = np.zeros(rows, dtype=np.int64), None
    for column in columns:
        # A chat that is not judged yet lacks every result, so most columns repeat the last.
        if column.any() and not (last is not None and np.array_equal(column, last)):
            last = column
            combined = codes * (int(column.max()) + 1) + column
            codes = (np.cumsum(np.bincount(combined) > 0) - 1)[combined]
    return codes


def _points(
    periods: list[Period],
    places: Numbers,
    values: Scores,
    wording: Numbers,
    footing: Numbers,
    tested: int,
    retests: set[int],
) -> list[Point]:
    kinds = int(footing.max(initial=0)) + 1
    rates = rates_by(places * kinds + footing, values, len(periods) * kinds)
    wording_of = np.zeros(kinds, dtype=np.int64)
    wording_of[footing] = wording
    points: list[Point] = []
    judged: list[tuple[Period, list[Rate]]] = []
    last_main = None
    for place, period in enumerate(periods):
        parts = rates[place * kinds : (place + 1) * kinds]
        present = [kind for kind, part in enumerate(parts) if part.count]
        main = max(present, key=lambda kind: parts[kind].count, default=last_main or 0)
        if place in retests:
            judged.clear()
        earlier = [(p, found[main]) for p, found in judged[-BASELINE_PERIODS:] if found[main].count]
        before = Rate.of_parts([rate for _period, rate in earlier])
        reworded = last_main not in (None, main)
        points.append(
            Point(
                period,
                rate=Rate.of_parts(parts),
                against_earlier=compare_rates(before, parts[main], tested),
                baseline=(earlier[0][0].first, earlier[-1][0].last) if earlier else (None, None),
                reworded=reworded,
                mixed=len({wording_of[kind] for kind in present}) > 1,
                uneven=reworded and bool(wording_of[main] == wording_of[last_main]),
                retest=place in retests,
            )
        )
        if present:
            judged.append((period, parts))
            last_main = main
    return points

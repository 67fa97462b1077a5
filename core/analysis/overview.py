"""The latest period against the one before. Periods follow the dialogs, not today's date."""

from dataclasses import dataclass

from core.analysis.differences import Change, compare_rates
from core.analysis.matrix import Matrix
from core.analysis.measures import Measure
from core.analysis.periods import Period, Step, day_of, usual_step
from core.analysis.rates import Rate
from core.analysis.trends import Point, Series, Trend, trend_of
from core.store.preferences import time_zone

# With fewer dialogs than this in the latest period, the weakest criteria are found over all time.
_ENOUGH_TO_RANK = 30


@dataclass(frozen=True)
class Standing:
    """One measure in the latest period and in the judged period before it, if there is one."""

    measure: Measure
    latest: Point
    previous: Point | None
    overall: Rate
    # The two periods against each other.
    change: Change

    @property
    def comparable(self) -> bool:
        return _comparable(self.previous, self.latest)

    @property
    def against_previous(self) -> float | None:
        before, after = self.previous.rate.value if self.previous else None, self.latest.rate.value
        return None if before is None or after is None or not self.comparable else after - before


@dataclass(frozen=True)
class Overview:
    trend: Trend
    # In the order of `trend.series`: the overall score first.
    standings: list[Standing]
    # Real drops in the latest period or in one that has only just begun, the deepest first.
    drops: list[tuple[Measure, Point]]

    @property
    def score(self) -> Standing:
        return self.standings[0]

    @property
    def period(self) -> Period:
        return self.score.latest.period

    @property
    def criteria(self) -> dict[str, Standing]:
        return {s.measure.key: s for s in self.standings if s.measure.criterion}

    @property
    def weakest_period(self) -> Period | None:
        """What `weakest` covers; None is all time."""
        return self.period if self.score.latest.rate.count >= _ENOUGH_TO_RANK else None

    @property
    def weakest(self) -> list[tuple[Measure, Rate]]:
        """Criteria that failed at all, the lowest pass rate first."""
        rates = [
            (standing.measure, standing.latest.rate if self.weakest_period else standing.overall)
            for standing in self.criteria.values()
        ]
        failing = [(measure, rate) for measure, rate in rates if rate.total < rate.count]
        return sorted(failing, key=lambda pair: pair[1].value or 0)


def overview_of(matrix: Matrix, step: Step | None = None) -> Overview | None:
    """None until some dialog has a score."""
    if step is None:
        step = Step.MONTH if usual_step(matrix.dialogs.started_at) is Step.MONTH else Step.WEEK
    trend = trend_of(matrix, step)
    judged = [place for place, point in enumerate(trend.overall.points) if point.rate.count]
    if not judged:
        return None
    newest = judged[-1]
    if len(judged) > 1 and _only_just_begun(matrix, trend, newest, judged[-2]):
        judged.pop()
    latest, previous = judged[-1], judged[-2] if len(judged) > 1 else None
    standings = [_standing(s, latest, previous, len(trend.series)) for s in trend.series]
    drops = [(s.measure, drop) for s in trend.series if (drop := _drop(s, {latest, newest}))]
    return Overview(trend, standings, sorted(drops, key=lambda d: d[1].against_earlier.size or 0))


def _standing(series: Series, latest: int, previous: int | None, tested: int) -> Standing:
    now, before = series.points[latest], None if previous is None else series.points[previous]
    change = Change.UNCLEAR
    if before and _comparable(before, now):
        change = compare_rates(before.rate, now.rate, tested).change
    overall = sum((point.rate for point in series.points), Rate())
    return Standing(series.measure, now, before, overall, change)


def _comparable(before: Point | None, now: Point) -> bool:
    return before is not None and not now.reworded


def _only_just_begun(matrix: Matrix, trend: Trend, newest: int, before: int) -> bool:
    """On Monday morning the week worth reading is the last one."""
    points = trend.overall.points
    last_day = day_of(int(matrix.dialogs.started_at.max()), time_zone())
    return (
        last_day < trend.periods[newest].last
        and trend.periods[before].following == trend.periods[newest]
        and points[newest].rate.count * 4 < points[before].rate.count
    )


def _drop(series: Series, places: set[int]) -> Point | None:
    points = (series.points[place] for place in sorted(places))
    return next((point for point in points if point.flag is Change.WORSE), None)

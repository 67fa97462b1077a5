"""Rates with the range that chance leaves around them, and whether two really differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, lru_cache
from math import hypot, isqrt, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.analysis.figures import Scores, Tally
from core.translations import _, formats

_MOST_ANSWERS_PER_DIALOG = 20
# The chance of any false flag among the figures tested together, shared out equally (Bonferroni).
FALSE_FLAG_CHANCE = 0.04


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Rate:
    """The mean of `count` values from 0 to 1, one per dialog: passes and fails, or scores."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of_tally(cls, tally: Tally) -> "Rate":
        return cls(tally.counted, tally.passed, tally.passed)

    @classmethod
    def of_scores(cls, scores: Scores) -> "Rate":
        known = scores[~np.isnan(scores)]
        return cls(len(known), float(known.sum()), float((known**2).sum()))

    @classmethod
    def of_parts(cls, parts: Sequence["Rate"]) -> "Rate":
        count = total = squares = 0.0
        for part in parts:
            count, total, squares = count + part.count, total + part.total, squares + part.squares
        return cls(int(count), total, squares)

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    def __sub__(self, other: "Rate") -> "Rate":
        return Rate(
            self.count - other.count, self.total - other.total, self.squares - other.squares
        )

    @property
    def value(self) -> float | None:
        return min(max(self.total / self.count, 0.0), 1.0) if self.count else None

    @property
    def answers_per_dialog(self) -> float:
        """How many yes/no answers one value is worth: 1 for a pass rate, more for a score.

        Scores vary less than coin flips do. Three coin flips are added to their variance, for the
        rare critical failure that a small sample has not met yet.
        """
        mean = self.value or 0.0
        of_a_coin = mean * (1 - mean)
        if of_a_coin < 1e-9:
            return 1.0
        scatter = max(self.squares - self.count * mean**2, 0.0) + 3 * of_a_coin
        return min(max(self.count * of_a_coin / scatter, 1.0), _MOST_ANSWERS_PER_DIALOG)

    @property
    def interval(self) -> Interval:
        """The 95% Wilson interval."""
        worth = self.answers_per_dialog
        return wilson((self.value or 0.0) * self.count * worth, self.count * worth)


class Change(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"

    @property
    def sign(self) -> str:
        return {Change.BETTER: "▲", Change.WORSE: "▼"}.get(self, "")

    @property
    def words(self) -> str:
        words = {Change.BETTER: _("Better"), Change.WORSE: _("Worse")}
        return words.get(self, _("No clear difference"))

    def signed(self, words: str) -> str:
        return f"{self.sign} {words}".strip()


@dataclass(frozen=True)
class Difference:
    """`size` is after minus before. It and its interval are None when a side has nothing."""

    before: Rate
    after: Rate
    change: Change
    interval: Interval | None

    @property
    def size(self) -> float | None:
        before, after = self.before.value, self.after.value
        return None if before is None or after is None else after - before

    def shown(self, target: float | None) -> tuple[str, str]:
        return formats.percents_apart(self.before.value, self.after.value, target)

    def allowing_for(self, other: "Difference") -> "Difference":
        """Clear only if another fair reading of the same dialogs finds the same."""
        if self.interval is None or other.interval is None:
            return self
        ends = (*self.interval, *other.interval)
        change = self.change if self.change is other.change else Change.UNCLEAR
        return replace(self, change=change, interval=Interval(min(ends), max(ends)))


@lru_cache
def z_score(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def wilson(successes: float, total: float, confidence: float = 0.95) -> Interval:
    if total <= 0:
        return Interval(0.0, 1.0)
    z = z_score(confidence)
    share = min(successes / total, 1.0)
    centre = (successes + z**2 / 2) / (total + z**2)
    spread = z * sqrt(total * share * (1 - share) + z**2 / 4) / (total + z**2)
    return Interval(min(max(centre - spread, 0.0), share), max(min(centre + spread, 1.0), share))


def rates_by(codes: np.ndarray, values: Scores, size: int) -> list[Rate]:
    """A rate for each code below `size`. A value of NaN does not count."""
    known = ~np.isnan(values)
    codes, values = codes[known], values[known]
    sums = (np.bincount(codes, weights, size).tolist() for weights in (None, values, values**2))
    return [Rate(*parts) for parts in zip(*sums, strict=True)]


def compare_tallies(before: Tally, after: Tally, tested: int = 1) -> Difference:
    """`tested` is how many figures are compared together, such as the number of criteria."""
    return compare_rates(Rate.of_tally(before), Rate.of_tally(after), tested)


def compare_rates(before: Rate, after: Rate, tested: int = 1) -> Difference:
    """Fisher's exact test, with Newcombe's interval."""
    if before.value is None or after.value is None:
        return Difference(before, after, Change.UNCLEAR, None)
    level = FALSE_FLAG_CHANCE / max(tested, 1)
    worth = min(before.answers_per_dialog, after.answers_per_dialog)
    old, new = (wilson(r.total * worth, r.count * worth, 1 - level) for r in (before, after))
    size = after.value - before.value
    interval = Interval(
        size - hypot(after.value - new.low, old.high - before.value),
        size + hypot(new.high - after.value, before.value - old.low),
    )
    if interval.low <= 0 <= interval.high:
        return Difference(before, after, Change.UNCLEAR, interval)
    lower, higher = (after, before) if size < 0 else (before, after)
    counts = [round(n * worth) for r in (lower, higher) for n in (r.total, r.count)]
    return _decided(before, after, interval, 2 * fisher_tail(*counts) < level)


def compare_pairs(
    before: NDArray[np.float64], after: NDArray[np.float64], tested: int
) -> Difference:
    """For values of the same questions, row by row: the exact sign (McNemar) test.

    The interval is Agresti and Min's, which adds half a pair to each of the four kinds of pair.
    """
    both = ~(np.isnan(before) | np.isnan(after))
    old, new = Rate.of_scores(before[both]), Rate.of_scores(after[both])
    if not old.count:
        return Difference(old, new, Change.UNCLEAR, None)
    level = FALSE_FLAG_CHANCE / max(tested, 1)
    steps = (after - before)[both].round(9)
    count, total, squares = len(steps) + 2, float(steps.sum()), float((steps**2).sum()) + 1
    spread = z_score(1 - level) * sqrt(squares - total**2 / count) / count
    interval = Interval(max(total / count - spread, -1.0), min(total / count + spread, 1.0))
    against = int((steps < 0).sum() if total > 0 else (steps > 0).sum())
    return _decided(old, new, interval, 2 * sign_tail(against, np.count_nonzero(steps)) < level)


def more_fixed_than_chance(fixed: int, broken: int, tries: int) -> bool:
    """The sign test, for the best of several tries at the same answers."""
    return sign_tail(broken, fixed + broken) < FALSE_FLAG_CHANCE / tries


def fisher_tail(passed: int, total: int, other_passed: int, other_total: int) -> float:
    """The chance that the first side gets this few of all the passes, were the sides alike."""
    passes, everything = passed + other_passed, total + other_total
    # Twelve standard deviations below the likeliest count, nothing is left to add.
    likeliest, reach = passes * total // max(everything, 1), 6 * isqrt(min(total, other_total)) + 12
    remote = min(passed, likeliest) - reach
    fewer = np.arange(max(passes - other_total, remote, 0), passed + 1)
    ways = _log_choose(total, fewer) + _log_choose(other_total, passes - fewer)
    return float(np.exp(ways - _log_choose(everything, np.array(passes))).sum())


def sign_tail(heads: int, tosses: int | np.intp) -> float:
    """The chance of this few heads."""
    return float(np.exp(_log_choose(int(tosses), np.arange(heads + 1)) - tosses * np.log(2)).sum())


def _decided(before: Rate, after: Rate, interval: Interval, is_real: bool) -> Difference:
    if is_real and (interval.low > 0 or interval.high < 0):
        return Difference(
            before, after, Change.BETTER if interval.low > 0 else Change.WORSE, interval
        )
    # The exact test is the stricter of the two, and the interval must not contradict it.
    with_zero = Interval(min(interval.low, 0.0), max(interval.high, 0.0))
    return Difference(before, after, Change.UNCLEAR, with_zero)


def _log_choose(n: int, k: NDArray[np.int64]) -> NDArray[np.float64]:
    # scipy.stats has both tests, but importing it costs a screen a second and 100 MB.
    logs = _log_factorials(n.bit_length())
    return np.asarray(logs[n] - logs[k] - logs[n - k])


@cache
def _log_factorials(bits: int) -> NDArray[np.float64]:
    return np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, 2**bits)))])

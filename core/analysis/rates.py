"""A pass rate or a mean score, with the range that chance leaves around it."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from core.analysis.figures import Scores, Tally

_MOST_ANSWERS_PER_DIALOG = 20


class Interval(NamedTuple):
    low: float
    high: float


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


def rates_by(codes: np.ndarray, values: Scores, size: int) -> list[Rate]:
    """A rate for each code below `size`. A value of NaN does not count."""
    known = ~np.isnan(values)
    codes, values = codes[known], values[known]
    sums = (np.bincount(codes, weights, size).tolist() for weights in (None, values, values**2))
    return [Rate(*parts) for parts in zip(*sums, strict=True)]

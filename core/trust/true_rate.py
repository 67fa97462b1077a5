"""The pass rate that people would give, estimated from an audit.

A post-stratified estimate: chats are grouped by the judge's outcome, whose shares are known, and
the audit tells how many in each group really pass. The groups' Agresti-Coull intervals are joined
by the method of variance estimates recovery (MOVER).
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from core.analysis.figures import FAIL, NOT_APPLICABLE, PASS, Outcomes, Tally
from core.analysis.rates import wilson, z_score
from core.domain.arrays import Mask

Weights = NDArray[np.float64]

_Z = z_score(0.95)


@dataclass(frozen=True)
class Share:
    """With its 95% range, and the number of answers that it rests on."""

    value: float
    low: float
    high: float
    count: int


@dataclass(frozen=True)
class _Group:
    size: float
    # The variance of `size`, relative to its square.
    size_doubt: float
    passes: Share


def likely_true_rate(
    judged: Tally, by_judge: Outcomes, by_people: Outcomes, weights: Weights
) -> Share | None:
    """`judged` counts the judge's outcomes on all dialogs; the arrays are the audited ones."""
    counted = by_people <= FAIL
    if not judged.counted or not counted.any():
        return None
    sizes = {PASS: judged.passed, FAIL: judged.failed, NOT_APPLICABLE: judged.not_applicable}
    groups = [
        _group(outcome, size, by_people[by_judge == outcome], weights[by_judge == outcome])
        for outcome, size in sizes.items()
        if size
    ]
    total = sum(group.size for group in groups)
    if not total:
        return None
    rate = sum(group.size * group.passes.value for group in groups) / total
    below = above = 0.0
    low = high = rate
    for group in groups:
        passes, share = group.passes, group.size / total
        down, up = share * (passes.value - passes.low), share * (passes.high - passes.value)
        if not passes.count:
            # A guess is no sampling error, which could partly cancel out: it counts in full.
            low, high, down, up = low - down, high + up, 0, 0
        # The groups' sizes are a sample too: another month's chats would split differently.
        from_size = (_Z * share * (passes.value - rate)) ** 2 * group.size_doubt
        below += down**2 + from_size
        above += up**2 + from_size
    return Share(rate, max(low - sqrt(below), 0), min(high + sqrt(above), 1), int(counted.sum()))


def effective_count(weights: Weights) -> float:
    """How many equally weighted answers would tell as much (Kish)."""
    return float(weights.sum() ** 2 / (weights @ weights))


def cautious_share(happened: Mask, weights: Weights) -> Share:
    """With Agresti-Coull's range, continuity-corrected: there may be only a handful of answers.

    When all the answers are alike that overshoots, and Wilson's interval holds.
    """
    count = effective_count(weights)
    if happened.all() or not happened.any():
        share = float(happened[0])
        return Share(share, *wilson(share * count, count), len(happened))
    share, padded = float(weights[happened].sum() / weights.sum()), count + _Z**2

    def end(side: int) -> float:
        centre = (share * count + side / 2 + _Z**2 / 2) / padded
        return min(max(centre + side * _Z * sqrt(centre * (1 - centre) / padded), 0), 1)

    return Share(share, end(-1), end(1), len(happened))


def _group(outcome: int, size: int, by_people: Outcomes, weights: Weights) -> _Group:
    counted = by_people <= FAIL
    if not counted.any():
        # With nothing to go by, the judge's word stands, but the truth could be anything.
        unknown = Share(float(outcome == PASS), 0, 1, 0)
        applies = outcome != NOT_APPLICABLE
        return _Group(size * applies / (1 + len(by_people)), 1 / size, unknown)
    applying = float(weights[counted].sum() / weights.sum())
    doubt = 1 / size + (1 - applying) / effective_count(weights[counted])
    return _Group(
        size * applying, doubt, cautious_share(by_people[counted] == PASS, weights[counted])
    )

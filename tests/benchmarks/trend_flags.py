"""How often Trends raises a false flag, and how often it catches a real drop. Seeded.

python -m tests.benchmarks.trend_flags
"""

import os
import tempfile

import numpy as np

from core.analysis.periods import Step
from core.analysis.rates import Change
from core.results.trends import trend_of
from core.store.database import close_database
from tests.support.matrices import simulated_matrix
from tests.support.stored import criterion, store_checklist

CRITERIA, WEEKLY = 10, 200


def ten_criteria():
    """With groups and a critical criterion, whose scores can be flagged too."""
    return store_checklist(
        *(criterion(f"c{i}", group=f"g{i % 3}", critical=i == 9) for i in range(CRITERIA))
    )


def share_of_weeks_flagged(version, rates, weeks):
    matrix = simulated_matrix(
        version, np.tile(rates, (weeks + 1, 1)), WEEKLY, np.random.default_rng(1)
    )
    flags = [
        [point.flag is not None for point in s.points] for s in trend_of(matrix, Step.WEEK).series
    ]
    return np.any(flags, axis=0)[1:].mean()


def share_of_drops_caught(version, trials):
    """Each trial is four weeks at 90%, then one with a criterion at 75%."""
    rates = np.full((trials * 5, CRITERIA), 0.9)
    rates[4::5, 0] = 0.75
    matrix = simulated_matrix(version, rates, WEEKLY, np.random.default_rng(2))
    points = trend_of(matrix, Step.WEEK).criteria["c0"].points[4::5]
    return np.mean([point.flag is Change.WORSE for point in points])


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CHATCHECK_HOME=home, CHATCHECK_TIMEZONE="UTC")
        version = ten_criteria()
        steady = {"50%": 0.5, "90%": 0.9, "99%": 0.99, "60-99%": np.linspace(0.6, 0.99, CRITERIA)}
        for name, rates in steady.items():
            flagged = share_of_weeks_flagged(version, np.broadcast_to(rates, CRITERIA), 5000)
            print(
                f"Steady at {name}: {flagged:.1%} of 5,000 weeks have a flag (target: 5% or less)"
            )
        caught = share_of_drops_caught(version, 1000)
        print(f"From 90% to 75%: {caught:.1%} of 1,000 drops are flagged (target: 90% or more)")
        close_database()


if __name__ == "__main__":
    main()

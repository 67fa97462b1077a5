import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.analysis.figures import Tally
from core.analysis.rates import (
    Change,
    Rate,
    compare_pairs,
    compare_rates,
    compare_tallies,
    fisher_tail,
    sign_tail,
    wilson,
)

counts = st.integers(0, 400)


@given(counts, st.integers(1, 400))
def test_the_wilson_interval_matches_scipy(passed, failed):
    expected = stats.binomtest(passed, passed + failed).proportion_ci(method="wilson")
    assert Rate.of_tally(Tally(passed, failed)).interval == pytest.approx(tuple(expected))


def test_nothing_counted_could_be_any_rate():
    assert wilson(0, 0) == (0, 1)
    assert Rate().value is None


@given(counts, counts, counts, counts)
def test_the_exact_tests_match_scipy(a, b, c, d):
    assert fisher_tail(a, a + b, c, c + d) == pytest.approx(
        stats.fisher_exact([[a, b], [c, d]], alternative="less").pvalue
    )
    assert sign_tail(a, a + b) == pytest.approx(stats.binom.cdf(a, a + b, 0.5))


@given(counts, counts, counts, counts, st.integers(1, 30))
def test_the_interval_never_contradicts_the_conclusion(a, b, c, d, tested):
    difference = compare_tallies(Tally(a + 1, b), Tally(c, d + 1), tested)
    low, high = difference.interval
    assert -1 <= low <= difference.size <= high <= 1
    expected = Change.BETTER if low > 0 else Change.WORSE if high < 0 else Change.UNCLEAR
    assert difference.change is expected


def test_more_criteria_call_for_a_larger_difference():
    before, after = Tally(180, 20), Tally(162, 38)
    assert compare_tallies(before, after).change is Change.WORSE
    assert compare_tallies(after, before).change is Change.BETTER
    assert compare_tallies(before, after, tested=10).change is Change.UNCLEAR


def test_one_failure_after_a_perfect_record_is_not_a_drop():
    assert compare_tallies(Tally(800, 0), Tally(19, 1), tested=10).change is Change.UNCLEAR


def test_a_side_with_nothing_counted_gives_no_difference():
    difference = compare_tallies(Tally(not_applicable=5), Tally(3, 4))
    assert (difference.size, difference.interval, difference.change) == (None, None, Change.UNCLEAR)


def test_one_critical_failure_in_a_quiet_period_does_not_sink_the_score():
    usual = Rate.of_scores(np.array([1.0, 0.9] * 495 + [0.0] * 10))
    assert compare_rates(usual, Rate.of_scores(np.array([0.0])), 10).change is Change.UNCLEAR


def test_a_scores_interval_covers_the_true_mean():
    random = np.random.default_rng(1)
    scores = random.binomial(10, 0.9, (1000, 60)) / 10 * (random.random((1000, 60)) > 0.02)
    intervals = [Rate.of_scores(sample).interval for sample in scores]
    assert np.mean([low <= 0.9 * 0.98 <= high for low, high in intervals]) >= 0.94
    of_sixty_coin_flips = wilson(0.88 * 60, 60)
    assert np.mean(np.diff(intervals)) < np.diff(of_sixty_coin_flips)[0] * 0.7


def test_pairing_sees_a_change_that_separate_samples_cannot():
    before = np.array([0.0] * 50 + [1.0] * 50)
    after = np.array([0.0] * 38 + [1.0] * 62)
    paired = compare_pairs(before, after, tested=5)
    assert (paired.change, paired.size) == (Change.BETTER, pytest.approx(0.12))
    assert compare_tallies(Tally(50, 50), Tally(62, 38), 5).change is Change.UNCLEAR


def test_a_pair_counts_only_when_both_of_its_results_do():
    paired = compare_pairs(np.array([1, np.nan, 0]), np.array([np.nan, 1, 1]), tested=1)
    assert (paired.before.count, paired.after.count, paired.change) == (1, 1, Change.UNCLEAR)

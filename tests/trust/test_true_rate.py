import numpy as np
import pytest

from core.analysis.figures import FAIL, NOT_APPLICABLE, PASS, Tally
from core.trust.true_rate import likely_true_rate
from tests.support.audit_simulation import Setting, coverage_of_agreement, simulate


def estimate(judged, *groups):
    """Each group is the judge's outcome, the person's, and how many such answers there are."""
    by_judge, by_people, counts = np.array(groups).T
    repeated = (np.repeat(side, counts) for side in (by_judge, by_people))
    return likely_true_rate(judged, *repeated, np.ones(counts.sum()))


def test_each_side_of_the_judges_line_counts_by_its_size_not_by_its_answers():
    rate = estimate(
        Tally(900, 100), (PASS, PASS, 18), (PASS, FAIL, 2), (FAIL, FAIL, 15), (FAIL, PASS, 5)
    )
    assert rate.value == pytest.approx(0.9 * 0.9 + 0.1 * 0.25)
    assert rate.low < rate.value < rate.high


def test_failures_that_the_judge_called_not_applicable_lower_the_rate():
    groups = (PASS, PASS, 10), (NOT_APPLICABLE, FAIL, 5), (NOT_APPLICABLE, NOT_APPLICABLE, 5)
    assert estimate(Tally(100, 0, 200), *groups).value == pytest.approx(0.5)


def test_a_side_with_no_answers_could_be_anything():
    rate = estimate(Tally(700, 300), (PASS, PASS, 200))
    assert rate.value == pytest.approx(0.7)
    assert rate.high == 1


def test_a_perfect_judge_still_leaves_the_sampling_error_of_the_chats():
    rate = estimate(Tally(50, 50), (PASS, PASS, 50), (FAIL, FAIL, 50))
    assert rate.low < 0.41 and rate.high > 0.59


@pytest.mark.parametrize("criteria", [1, 10])
@pytest.mark.parametrize(
    "values", [(0.5, 0.7, 200), (0.9, 0.7, 30), (0.8, 0.9, 60), (0.98, 0.95, 30)]
)
def test_the_range_covers_the_truth(values, criteria):
    assert simulate(Setting(*values, criteria), repeats=400).coverage >= 0.93


@pytest.mark.parametrize("values", [(0.9, 0.9, 30), (0.5, 0.9, 100)])
def test_a_good_judge_makes_the_range_narrower_than_labels_alone(values):
    measured = simulate(Setting(*values), repeats=800)
    assert measured.width < measured.width_of_labels_alone


@pytest.mark.parametrize("lenient", [False, True])
def test_the_ranges_of_agreement_and_misses_cover_the_truth(lenient):
    assert min(coverage_of_agreement(Setting(0.9, 0.95, 30, lenient=lenient), 400)) >= 0.93

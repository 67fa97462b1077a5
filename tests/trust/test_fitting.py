import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.analysis.figures import tally
from core.domain.verdicts import LabelOrigin, Verdict
from core.trust.badges import criterion_trust
from core.trust.fitting import fit_cutoff, fit_judge, undo_fit
from tests.support.matrices import stored_matrix
from tests.support.reviewed import ReviewedChats
from tests.support.stored import criterion


def leaning(probability):
    return Verdict(answer="yes" if probability >= 0.5 else "no", reason="", probability=probability)


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans())))
def test_any_labels_give_a_cutoff_between_zero_and_one(pairs):
    assert 0 < fit_cutoff([p for p, _ in pairs], [yes for _, yes in pairs]) < 1


def test_probabilities_squeezed_near_one_are_still_told_apart():
    probabilities = np.linspace(0.9990, 0.9999, 40)
    said_yes = np.arange(40) >= 10
    assert np.mean((probabilities >= fit_cutoff(probabilities, said_yes)) == said_yes) >= 0.95


def test_forty_uneven_labels_beat_both_the_default_and_the_best_cutoff_on_them():
    chance = np.random.default_rng(0)

    def sample(count):
        yes = chance.random(count) < 0.8
        return 1 / (1 + np.exp(-chance.normal(2 * yes + 0.5, 1))), yes

    def balanced(cutoff, probabilities, yes):
        return (np.mean(probabilities[yes] >= cutoff) + np.mean(probabilities[~yes] < cutoff)) / 2

    unseen, fitted, best = sample(3000), [], []
    for seen in (sample(40) for _ in range(60)):
        fitted.append(balanced(fit_cutoff(*seen), *unseen))
        best.append(balanced(max(seen[0], key=lambda cutoff: balanced(cutoff, *seen)), *unseen))
    assert np.mean(fitted) > np.mean(best) > balanced(0.5, *unseen)


@pytest.mark.parametrize(
    ("properties", "high_means_yes", "failed"),
    [
        ({}, True, 8),
        ({"good_answer": "no"}, True, 12),
        ({"good_answer": "no", "check_facts": True}, False, 8),
    ],
)
def test_a_fit_reads_labels_as_the_question_is_worded(properties, high_means_yes, failed):
    desk = ReviewedChats(
        20, lambda i: leaning(0.7 if i < 8 else 0.95), criterion("c", **properties)
    )
    desk.label(lambda i: (i >= 8) == high_means_yes)
    (fit,) = fit_judge(stored_matrix(desk.version, desk.judge))
    assert 0.7 < fit.cutoff < 0.95
    assert (fit.before, fit.after) == (0.5, 1)
    assert tally(desk.matrix().by_judge).failed == failed
    undo_fit(stored_matrix(desk.version, desk.judge), "c")
    assert criterion_trust(desk.matrix())["c"].agreement.agreed.value == 0.6


def test_agreement_after_a_fit_is_not_measured_on_what_the_fit_saw():
    noise = np.random.default_rng(3).random(12)
    desk = ReviewedChats(12, lambda i: leaning(noise[i]))
    desk.label(lambda i: i % 2 == 0)
    (fit,) = fit_judge(stored_matrix(desk.version, desk.judge))
    said_yes = np.arange(12) % 2 == 0
    unseen = [
        noise[i] >= fit_cutoff(np.delete(noise, i), np.delete(said_yes, i)) for i in range(12)
    ]
    shown = criterion_trust(desk.matrix())["polite"].agreement.agreed.value
    assert shown == pytest.approx(np.mean(unseen == said_yes))
    assert shown < np.mean((noise >= fit.cutoff) == said_yes)


def test_corrections_and_one_sided_labels_fit_nothing():
    desk = ReviewedChats(20, lambda i: leaning(0.5 + i / 50))
    desk.label(lambda i: False, range(10), LabelOrigin.CORRECTION)
    desk.label(lambda i: True, range(10, 20))
    (fit,) = fit_judge(stored_matrix(desk.version, desk.judge))
    assert fit.cutoff is None
    assert "has 10 and 0" in fit.sentence

"""Chats skipped in an audit may be the hard ones, so the ranges allow for any answers to them."""

from dataclasses import replace

import numpy as np

from core.analysis.figures import FAIL, NOT_JUDGED, PASS, Outcomes
from core.trust.agreement import Agreement, agreement_of
from core.trust.answers import Answers
from core.trust.true_rate import Share


def agreement_despite_skips(agreement: Agreement, with_skipped: Answers) -> tuple[Agreement, float]:
    """With wider ranges; and the share agreed if the judge was wrong on every skipped chat."""
    opposite = np.where(with_skipped.by_judge == FAIL, PASS, FAIL)
    worst = agreement_of(skips_answered(with_skipped, opposite))
    best = agreement_of(skips_answered(with_skipped, with_skipped.by_judge))
    assert worst and best
    missed, alarms = agreement.missed, agreement.false_alarms
    widened = replace(
        agreement,
        agreed=spanning(agreement.agreed, worst.agreed, best.agreed),
        missed=missed and spanning(missed, worst.missed, best.missed),
        false_alarms=alarms and spanning(alarms, worst.false_alarms, best.false_alarms),
    )
    return widened, worst.agreed.value


def skips_answered(answers: Answers, outcomes: Outcomes | int) -> Answers:
    filled = np.where(answers.by_people == NOT_JUDGED, outcomes, answers.by_people)
    return replace(answers, by_people=filled.astype(np.int8))


def spanning(share: Share, *others: Share | None) -> Share:
    """`share`, with a range that takes in the others' ranges."""
    known = [share, *filter(None, others)]
    return replace(share, low=min(one.low for one in known), high=max(one.high for one in known))

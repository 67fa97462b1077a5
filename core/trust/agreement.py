"""How often the judge and people agree, which way the judge errs, and what skips may hide."""

from dataclasses import dataclass, replace

import numpy as np

from core.analysis.figures import FAIL, NOT_JUDGED, OUTCOMES, PASS, Outcomes
from core.analysis.rates import wilson
from core.domain.arrays import Mask
from core.trust.answers import Answers
from core.trust.true_rate import Share, Weights, cautious_share, effective_count


@dataclass(frozen=True)
class Agreement:
    agreed: Share
    # Of the failures by people's answers, those that the judge did not fail.
    missed: Share | None
    # Of the judge's failures, those that people did not fail.
    false_alarms: Share | None
    kappa: float | None


def agreement_of(answers: Answers) -> Agreement | None:
    answers = answers.judged
    agreed = weighted_share(answers.by_judge == answers.by_people, answers.weights)
    if agreed is None:
        return None
    flagged, failed = answers.by_judge == FAIL, answers.by_people == FAIL
    return Agreement(
        agreed=agreed,
        missed=_missed(flagged, failed, answers.weights),
        false_alarms=weighted_share(~failed[flagged], answers.weights[flagged]),
        kappa=_kappa(answers, agreed.value),
    )


def weighted_share(happened: Mask, weights: Weights) -> Share | None:
    if not len(happened):
        return None
    value = min(float(weights[happened].sum() / weights.sum()), 1)
    count = effective_count(weights)
    interval = wilson(value * count, count)
    return Share(value, interval.low, interval.high, len(happened))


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


def _missed(flagged: Mask, failed: Mask, weights: Weights) -> Share | None:
    """An audit sees few of the chats that the judge passed, so it can easily meet no miss at all.

    The failures that it did meet would then give far too narrow a range. So the range also takes
    in every share that fits the failure rates on both sides of the judge's line (MOVER).
    """
    missed = weighted_share(~flagged[failed], weights[failed])
    if not missed or flagged.all() or not flagged.any() or weights.min() == weights.max():
        return missed
    hidden, caught = (cautious_share(failed[side], weights[side]) for side in (~flagged, flagged))
    shares = np.linspace(0, 1, 501)
    of_hidden, of_caught = (1 - shares) * weights[~flagged].sum(), shares * weights[flagged].sum()
    gap = of_hidden * hidden.value - of_caught * caught.value
    down = np.hypot(
        of_hidden * (hidden.value - hidden.low), of_caught * (caught.high - caught.value)
    )
    up = np.hypot(of_hidden * (hidden.high - hidden.value), of_caught * (caught.value - caught.low))
    fitting = [missed.low, missed.high, *shares[(gap <= down) & (-gap <= up)].tolist()]
    return replace(missed, low=min(fitting), high=max(fitting))


def _kappa(answers: Answers, agreed: float) -> float | None:
    """Cohen's: agreement beyond what the same answers would reach if they were shuffled."""
    by_judge, by_people = (
        np.bincount(side, answers.weights, len(OUTCOMES)) / answers.weights.sum()
        for side in (answers.by_judge, answers.by_people)
    )
    by_chance = float(by_judge @ by_people)
    return (agreed - by_chance) / (1 - by_chance) if by_chance < 1 - 1e-9 else None

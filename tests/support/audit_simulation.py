"""Simulated audits: a known truth, a judge that errs, and the product's own draw and estimator."""

from dataclasses import dataclass

import numpy as np

from core.analysis.figures import FAIL, tally
from core.analysis.rates import wilson
from core.trust.agreement import agreement_of
from core.trust.answers import Answers
from core.trust.audit import draw_sample
from core.trust.true_rate import likely_true_rate


@dataclass(frozen=True)
class Setting:
    """A lenient judge is as accurate overall, but as many of its errors as can be are misses."""

    true_rate: float
    accuracy: float
    audit_size: int
    criteria: int = 1
    dialogs: int = 2000
    lenient: bool = False

    @property
    def miss_chance(self):
        error = 1 - self.accuracy
        return min(error / (1 - self.true_rate), 0.9) if self.lenient else error

    @property
    def alarm_chance(self):
        return (1 - self.accuracy - self.miss_chance * (1 - self.true_rate)) / self.true_rate


@dataclass(frozen=True)
class Measured:
    coverage: float
    width: float
    width_of_labels_alone: float


def audited(setting, chance):
    """The judge's tally on the first criterion, and that criterion's audit."""
    shape = (setting.dialogs, setting.criteria)
    fails = chance.random(shape) >= setting.true_rate
    errs = chance.random(shape) < np.where(fails, setting.miss_chance, setting.alarm_chance)
    flagged = fails ^ errs
    has_failure = flagged.any(axis=1)
    strata = {True: np.flatnonzero(has_failure), False: np.flatnonzero(~has_failure)}
    draws = draw_sample(strata, setting.audit_size, chance)
    numbers = np.array([draw.dialog_number for draw in draws])
    weights = np.array([1 / draw.chance for draw in draws])
    by_judge, by_people = ((side[:, 0] * FAIL).astype(np.int8) for side in (flagged, fails))
    return tally(by_judge), Answers(numbers, by_people[numbers], by_judge[numbers], weights)


def simulate(setting, repeats, seed=0):
    chance = np.random.default_rng(seed)
    covered, widths, alone = [], [], []
    for _ in range(repeats):
        judged, answers = audited(setting, chance)
        rate = likely_true_rate(judged, answers.by_judge, answers.by_people, answers.weights)
        covered.append(rate.low <= setting.true_rate <= rate.high)
        widths.append(rate.high - rate.low)
        plain = wilson(chance.binomial(setting.audit_size, setting.true_rate), setting.audit_size)
        alone.append(plain.high - plain.low)
    return Measured(np.mean(covered), np.mean(widths), np.mean(alone))


def coverage_of_agreement(setting, repeats, seed=0):
    """How often the ranges of agreement and of missed failures hold their true values."""
    chance = np.random.default_rng(seed)
    found = [agreement_of(audited(setting, chance)[1]) for _ in range(repeats)]
    return (
        np.mean([one.agreed.low <= setting.accuracy <= one.agreed.high for one in found]),
        np.mean([m.low <= setting.miss_chance <= m.high for one in found if (m := one.missed)]),
    )

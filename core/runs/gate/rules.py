"""Whether a release may go out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from core.analysis.differences import Change, compare_tallies
from core.analysis.figures import Tally
from core.domain.checklists import Criterion
from core.translations import _, ngettext
from core.translations.formats import number, percent


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_JUDGED = "not_judged"
    NEVER_APPLIED = "never_applied"


@dataclass(frozen=True)
class Threshold:
    """One that was set for the criterion by name also demands that the criterion applies."""

    least: float
    by_name: bool = False


@dataclass(frozen=True)
class Ruling:
    criterion: Criterion
    tally: Tally
    threshold: float
    baseline: Tally | None
    status: Status
    causes: tuple[str, ...]


@dataclass(frozen=True)
class Gate:
    rulings: list[Ruling]

    @property
    def status(self) -> Status:
        """A failure beats missing verdicts, since judging them could not undo it."""
        seen = {ruling.status for ruling in self.rulings}
        in_order = (Status.FAILED, Status.NOT_JUDGED, Status.PASSED)
        return next((status for status in in_order if status in seen), Status.FAILED)

    @property
    def checked_nothing(self) -> bool:
        return all(ruling.status is Status.NEVER_APPLIED for ruling in self.rulings)

    @property
    def headline(self) -> str:
        if self.checked_nothing:
            return _("The gate failed: no criterion applied to any dialog.")
        return {
            Status.PASSED: _("The gate passed."),
            Status.FAILED: _("The gate failed."),
            Status.NOT_JUDGED: _("The gate did not pass: some results are not judged."),
        }[self.status]


def apply_rules(
    criteria: Sequence[Criterion],
    tallies: Mapping[str, Tally],
    thresholds: Mapping[str, Threshold],
    baseline: Mapping[str, Tally],
) -> Gate:
    compared = sum(criterion.key in baseline for criterion in criteria)
    return Gate(
        [
            _rule_on(c, tallies[c.key], thresholds[c.key], baseline.get(c.key), compared)
            for c in criteria
        ]
    )


def _rule_on(
    criterion: Criterion, tally: Tally, threshold: Threshold, earlier: Tally | None, compared: int
) -> Ruling:
    causes = _failures(criterion, tally, threshold, earlier, compared)
    status = Status.FAILED if causes else Status.PASSED
    if tally.not_judged:
        status = status if causes else Status.NOT_JUDGED
        missing = ngettext(
            "{count} result is not judged.", "{count} results are not judged.", tally.not_judged
        )
        causes.append(missing.format(count=number(tally.not_judged)))
    elif not tally.counted:
        is_demanded = threshold.by_name and threshold.least > 0
        status = Status.FAILED if is_demanded else Status.NEVER_APPLIED
        causes.append(_("It applied to no dialog."))
    return Ruling(criterion, tally, threshold.least, earlier, status, tuple(causes))


def _failures(
    criterion: Criterion, tally: Tally, threshold: Threshold, earlier: Tally | None, compared: int
) -> list[str]:
    """Only those that would stand even if every missing verdict were a pass."""
    at_best = replace(tally, passed=tally.passed + tally.not_judged, not_judged=0)
    causes = []
    if criterion.critical and tally.failed:
        critical = ngettext("{count} critical failure.", "{count} critical failures.", tally.failed)
        causes.append(critical.format(count=number(tally.failed)))
    if at_best.pass_rate is not None and at_best.pass_rate < threshold.least:
        causes.append(
            _("{passed} of {count} passed, which is below {threshold}.").format(
                passed=number(tally.passed),
                count=number(tally.counted),
                threshold=exact_percent(threshold.least),
            )
        )
    if earlier and compare_tallies(earlier, at_best, compared).change is Change.WORSE:
        causes.append(
            _("A real drop from {before} to {after}.").format(
                before=percent(earlier.pass_rate), after=percent(tally.pass_rate)
            )
        )
    return causes


def exact_percent(share: float | None) -> str:
    """Beside a threshold of 90%, a rate of 89.6% must not read as 90%."""
    return percent(None) if share is None else f"{number(share * 100)}%"

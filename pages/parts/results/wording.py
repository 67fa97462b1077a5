"""Figures as words and tints, the same on the three screens."""

from collections.abc import Iterable
from decimal import Decimal

from core.analysis.figures import Tally
from core.analysis.marks import Mark, count_marks
from core.analysis.matrix import Kind, Measure
from core.analysis.rates import Change, Difference, Rate
from core.domain.checklists import Answerer, Criterion
from core.domain.targets import USUAL_TARGET, meets_target
from core.translations import _, formats, ngettext
from pages.parts.results.grid import Cell, GridColumn, Tone

_SHADES: tuple[Tone, ...] = ("good", "fair", "poor", "bad")
CHANGE_TONES: dict[Change, Tone] = {
    Change.BETTER: "good",
    Change.WORSE: "bad",
    Change.UNCLEAR: "muted",
}


def tone_of(value: float | None, target: float | None = None) -> Tone:
    """Good at the target, or from 90% where there is none, and a shade worse every ten points."""
    if value is None:
        return "muted"
    shown = float(formats.shown_points(value, target) / 100)
    goal = USUAL_TARGET if target is None else target
    # By the figure as shown, so that two cells that read alike never differ in tint.
    worse = (not meets_target(shown + allowance, goal) for allowance in (0, 0.1, 0.2))
    return _SHADES[sum(worse)]


def rate_cell(value: float | None, target: float | None) -> Cell:
    return Cell(text=formats.percent(value, target), tone=tone_of(value, target))


def criterion_cell(criterion: Criterion, rate: Rate) -> Cell:
    if criterion.signal:
        return Cell(text=formats.percent(rate.value), tone="signal" if rate.total else "muted")
    return rate_cell(rate.value, criterion.target)


def critical_column(criteria: Iterable[Criterion]) -> GridColumn:
    has_critical = any(criterion.critical for criterion in criteria)
    return GridColumn(kind="mark", text=_("Critical failures"), hidden=not has_critical)


def critical_cell(failures: int) -> Cell:
    return Cell(text=formats.number(failures), tone="bad" if failures else "muted")


def dialogs_count(count: int) -> str:
    return ngettext("{count} chat", "{count} chats", count).format(count=formats.number(count))


def passes_of(rate: Rate) -> str:
    return _("{passed} of {counted}").format(
        passed=formats.number(rate.total), counted=formats.number(rate.count)
    )


def count_behind(measure: Measure, rate: Rate) -> str:
    if measure.criterion and measure.criterion.answerer is Answerer.PERSON:
        words = ngettext("{passed} of {count} answer", "{passed} of {count} answers", rate.count)
        counts = {"passed": formats.number(rate.total), "count": formats.number(rate.count)}
        return words.format(**counts) if rate.count else _("no answers yet")
    return passes_of(rate) if measure.criterion else dialogs_count(rate.count)


def likely_range(rate: Rate) -> str:
    low, high = rate.interval
    return f"{formats.percent(low)[:-1]}–{formats.percent(high)}" if rate.count else formats.UNKNOWN


def tally_text(criterion: Criterion, tally: Tally) -> str:
    counts = count_marks(criterion, tally).items()
    return " · ".join(f"{mark.words}: {formats.number(n)}" for mark, n in counts).capitalize()


def signed_points(size: float) -> str:
    """An end of a difference's range, in percentage points."""
    return formats.signed(round(Decimal(size * 100), 1 if abs(size) < 0.01 else 0))


def shown_difference(difference: Difference, target: float | None) -> str:
    """Of the two figures as they are shown, so that the three add up."""
    before, after = difference.before.value, difference.after.value
    if before is None or after is None:
        return ""
    first, second = formats.points_apart(before, after, target)
    return formats.signed(second - first)


def marked_name(measure: Measure) -> str:
    """A group's name and a signal's get a sign, to tell them from a criterion's."""
    sign = {Kind.GROUP: "Σ", Kind.SIGNAL: Mark.YES.sign}.get(measure.kind, "")
    return f"{sign} {measure.name}".strip()


def change_tone(measure: Measure, change: Change) -> Tone:
    is_signal = measure.kind is Kind.SIGNAL and change is not Change.UNCLEAR
    return "signal" if is_signal else CHANGE_TONES[change]

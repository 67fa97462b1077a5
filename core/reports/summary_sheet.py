"""The report's first sheet: where things stand, on one printed page."""

from collections.abc import Sequence
from dataclasses import replace

from openpyxl import Workbook

from core.analysis.figures import NOT_JUDGED
from core.analysis.marks import Mark, answerer_words, rate_of
from core.analysis.matrix import Matrix, Measure, measures_of, signals_of
from core.analysis.overview import LatestRates, Overview
from core.analysis.periods import undated_sentence
from core.analysis.rates import Change
from core.domain.fields import TIME_FIELDS
from core.domain.targets import meets_target
from core.insights.findings import leading_findings
from core.reports import figure_sheets, styles
from core.reports import page as charts
from core.reports.figure_sheets import change_words
from core.reports.page import Page
from core.reports.styles import CellStyle
from core.reports.table import Table
from core.results.corrections import Status, to_do_list
from core.results.numbers import NumberField
from core.runs.sampling import sample_note
from core.team.ranking import Ranked
from core.translations import _, formats, ngettext
from core.translations.figures import field_number
from core.translations.vocabulary import field_name
from core.trust.badges import Trust

_WIDTHS = (26, 9, 10, 14, 13, 18, 18, 24, 28)
_NAME_COLUMN, _RATE_COLUMN = 1, 3
_ALARM = CellStyle(bold=True, colour=styles.RED, wrap=True)


class SummarySheet:
    """Made first, so that it opens first, and filled last, as its chart reads the Trends sheet."""

    def __init__(self, book: Workbook, matrix: Matrix, trust: dict[str, Trust]) -> None:
        self._page = Page(book, _("Summary"), _WIDTHS)
        self._matrix, self._trust = matrix, trust

    def fill(
        self,
        subtitle: str,
        overview: Overview | None,
        to_coach: Sequence[Ranked],
        trends: Table | None,
        numbers: Sequence[NumberField],
    ) -> None:
        page = self._page
        page.title(self._matrix.version.checklist.name)
        page.paragraph(subtitle, styles.NOTE)
        page.skip()
        self._headlines()
        sentences = [finding.sentence for finding in leading_findings(self._matrix, overview)]
        for one in to_coach:
            others, own = one.difference.shown(self._matrix.version.checklist.target)
            words = _("Talk to {name}: {score} in this report, where colleagues score {others}.")
            sentence = words.format(name=one.name, score=own, others=others)
            sentences.append(f"{sentence} {one.advice}".strip())
        if sentences:
            page.heading(_("What stands out"))
        for sentence in sentences:
            page.paragraph(sentence)
        page.skip()
        rows = self._figures(overview)
        page.paragraph(
            _(
                "Pass rate = passed ÷ (passed + failed). A dialog's score is its weighted share of "
                "passes, or 0 after a critical failure. Figures below their target are red and "
                "bold. A rise or drop is named only when it is beyond chance."
            ),
            styles.NOTE,
        )
        for criterion in self._matrix.criteria:
            trust = self._trust.get(criterion.key)
            if trust and trust.likely_rate and not criterion.signal:
                page.paragraph(f"{criterion.short_name}. {trust.likely_rate.sentence}", styles.NOTE)
        self._signals(overview)
        self._numbers(numbers)
        if overview is None or not rows:
            return
        page.chart(
            _("Pass rate by criterion"),
            charts.bar_chart(page.sheet, rows, _NAME_COLUMN, _RATE_COLUMN),
        )
        if overview.period and trends and trends.rows > trends.heading_row + 1:
            lines = [figure_sheets.SCORE_COLUMN]
            lines += [figure_sheets.TARGET_COLUMN] if overview.score.measure.target else []
            periods = range(trends.heading_row + 1, trends.rows + 1)
            page.chart(
                _("Score over time"),
                charts.line_chart(trends.sheet, periods, figure_sheets.PERIOD_COLUMN, lines),
            )

    def _headlines(self) -> None:
        page, matrix = self._page, self._matrix
        target = matrix.version.checklist.target
        words = _("Score: {score}, against a target of {target}") if target else _("Score: {score}")
        score = words.format(
            score=formats.percent(matrix.score, target), target=formats.exact_percent(target)
        )
        page.paragraph(score, CellStyle(bold=True, size=15))
        if critical := int(matrix.critical_failures.sum()):
            words = ngettext(
                "{count} critical failure: see the Failures sheet.",
                "{count} critical failures: see the Failures sheet.",
                critical,
            )
            sentence = words.format(count=formats.number(critical))
            if handled := len(to_do_list(matrix).having(Status.HANDLED)):
                sentence += " " + _("Handled: {handled}. Still to do: {open}.").format(
                    handled=formats.number(handled), open=formats.number(critical - handled)
                )
            page.paragraph(
                sentence, _ALARM if handled < critical else styles.WRAPPED, _("Failures")
            )
        if unjudged := int(((matrix.outcomes == NOT_JUDGED) & ~matrix.awaiting).sum()):
            words = _("Results not judged: {count}. They count neither as passes nor as failures.")
            page.paragraph(words.format(count=formats.number(unjudged)))
        if awaiting := int(matrix.awaiting.sum()):
            words = _("Results awaiting review: {count}. They count once a person answers them.")
            sentence = words.format(count=formats.number(awaiting))
            page.paragraph(sentence, to_sheet=Mark.AWAITING_REVIEW.words)
        if outdated := int(matrix.outdated.sum()):
            words = _("Results from an older wording or reference: {count}.")
            page.paragraph(words.format(count=formats.number(outdated)))
        if sample := sample_note(matrix):
            page.paragraph(sample.sentence)
        if undated := matrix.dialogs.undated_count:
            page.paragraph(undated_sentence(undated))

    def _figures(self, overview: Overview | None) -> range:
        """Returns the rows of the criteria."""
        page, matrix = self._page, self._matrix
        period, previous = overview and overview.period, overview and overview.score.previous
        all_judged = all(criterion.needs_judge for criterion in matrix.criteria)
        page.table_heading(
            [
                *(_("Criterion"), _("Target"), _("Actual"), _("Passed"), _("Failed")),
                _("Latest period") + (f"\n{period.name}" if period else ""),
                _("Previous period") + (f"\n{previous.period.name}" if previous else ""),
                *(_("Change"), _("Judge against people") if all_judged else _("Rests on")),
            ],
            centred=range(1, 7),
        )
        overall, *measures = measures_of(matrix.version.checklist)
        self._row(overall, overview.score if overview else None)
        first = page.rows + 1
        for measure in measures:
            if measure.criterion:
                self._row(measure, overview.criteria[measure.key] if overview else None)
        return range(first, page.rows + 1)

    def _signals(self, overview: Overview | None) -> None:
        if signals := signals_of(self._matrix.version.checklist):
            self._page.skip()
            figures = _("Share of yes"), _("Yes"), _("No"), _("Latest period"), _("Previous period")
            self._page.table_heading([_("Signal"), "", *figures, _("Change"), ""], range(1, 7))
            for place, measure in enumerate(signals):
                self._row(measure, overview.signals[place] if overview else None)
            words = _("Signals are only counted. They are in no score, and count against nobody.")
            self._page.paragraph(words, styles.NOTE)

    def _numbers(self, fields: Sequence[NumberField]) -> None:
        if times := [field for field in fields if field.name in TIME_FIELDS]:
            self._page.heading(_("Waiting times"))
        for field in times:
            sentence = _(
                "{name}: the median is {median}, and nine in ten are within {p90}."
            ).format(
                name=field_name(field.name),
                median=field_number(field.name, field.overall.median),
                p90=field_number(field.name, field.overall.p90),
            )
            self._page.paragraph(sentence, to_sheet=_("Waiting times"))

    def _row(self, measure: Measure, recent: LatestRates | None) -> None:
        matrix, target = self._matrix, measure.target
        counts: Sequence[float | None]
        actual, counts, badge = matrix.score, [None, None], ""
        if criterion := measure.criterion:
            rate = rate_of(criterion, matrix.tallies[criterion.key])
            actual, counts = rate.value, [rate.total, rate.count - rate.total]
            trust = self._trust.get(criterion.key)
            badge = trust.badge if trust else answerer_words(matrix, criterion)
        points = (recent.latest, recent.previous) if recent else (None, None)
        rates = [point.rate.value if point else None for point in points]

        def against_target(rate: float | None) -> CellStyle:
            style = styles.rate_style(target, rate)
            missed = replace(style, colour=styles.RED, bold=True)
            return style if meets_target(rate, target) else missed

        looks = [replace(styles.TEXT, bold=not criterion), *map(against_target, (target, actual))]
        looks += [styles.NUMBER] * 2 + [*map(against_target, rates), styles.TEXT, styles.NOTE]
        change = _change(recent) if recent else ""
        self._page.row([measure.name, target, actual, *counts, *rates, change, badge], looks)


def _change(recent: LatestRates) -> str:
    """A real change names what it was tested against, which may be more than the period before."""
    latest, previous, measure = recent.latest, recent.previous, recent.measure
    if latest is None:
        return ""
    if latest.flag:
        return change_words(latest.against_earlier, latest.baseline, measure)
    if latest.reworded or latest.mixed or latest.retest:
        return _("Not comparable")
    step = recent.against_previous
    if previous and not measure.criterion and step.change is not Change.UNCLEAR:
        # The Overview says so of the score.
        return change_words(step, (previous.period.first, previous.period.last), measure)
    return "" if step.size is None else _("No clear change")

"""Two sets of dialogs side by side, criterion by criterion."""

import streamlit as st

from core.analysis.comparison import Comparison, Flip, Row, compare, compare_people
from core.analysis.differences import Change
from core.analysis.judge_changes import judged_by_others
from core.analysis.matrix import Matrix
from core.analysis.measures import Kind
from core.analysis.people import names_people
from core.analysis.rates import Rate
from core.domain.filters import DialogFilter
from core.store.dialogs import load_dialogs
from core.translations import _, formats, ngettext
from pages.parts.results.grid import Cell, Column, show_grid
from pages.parts.results.links import link_to_dialogs
from pages.parts.results.matrix_view import opening_words
from pages.parts.results.rejudging import offer_rejudging
from pages.parts.results.sides import Sides, pick_sides
from pages.parts.results.wording import (
    CHANGE_SIGNS,
    CHANGE_TONES,
    change_name,
    count_behind,
    signed_points,
)
from pages.parts.scope import Scope
from pages.parts.text import plain

_MOST_FLIPS = 100


def compare_view(scope: Scope, wanted: DialogFilter, matrix: Matrix) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sides = pick_sides(scope, wanted, matrix)
    if sides is None or sides.before == sides.after:
        st.info(_("Choose two different sides to compare."))
        return
    before, after = scope.matrix(sides.before), scope.matrix(sides.after)
    if sides.field and names_people(sides.field, matrix.dialogs.numbers):
        names = (side.fields[sides.field][0] for side in (sides.before, sides.after))
        comparison = compare_people(matrix, sides.field, *names)
    else:
        comparison = compare(before, after)
    if comparison.rows[0].difference.size is None:
        st.info(_("One side has no judged dialogs of its own. Choose another, or judge it first."))
        return
    _conclusion(comparison)
    offer_rejudging(scope, wanted, matrix, judged_by_others(matrix))
    _table(scope, sides, comparison)
    st.caption(" ".join(_notes(comparison)))
    if comparison.pairs:
        broken, fixed = st.columns(2)
        with broken:
            _flips(scope, "broken", _("Broke: {count}"), comparison.broken)
        with fixed:
            _flips(scope, "fixed", _("Got fixed: {count}"), comparison.fixed)


def _conclusion(comparison: Comparison) -> None:
    def names(change: Change) -> list[str]:
        moved = [
            r.measure for r in comparison.rows if r.difference.change is change and not r.reworded
        ]
        return [m.name for m in moved if m.criterion] or [m.name for m in moved]

    better, worse = names(Change.BETTER), names(Change.WORSE)
    score = comparison.rows[0].difference
    sentences = [
        _("The score went from {before} to {after}.").format(
            before=formats.percent(score.before.value), after=formats.percent(score.after.value)
        )
    ]
    if better:
        sentences.append(_("Really better: {names}.").format(names=formats.listing(better)))
    if worse:
        sentences.append(_("Really worse: {names}.").format(names=formats.listing(worse)))
    if reworded := [r.measure.name for r in comparison.rows if r.reworded and r.measure.criterion]:
        names_text = formats.listing(reworded)
        sentences.append(_("Not comparable until re-judged: {names}.").format(names=names_text))
    elif not better and not worse:
        sentences.append(_("With this many dialogs, every difference could be chance."))
    if comparison.pairs:
        flips = _("On the same questions, fixed: {fixed}, broken: {broken}.")
        sentences.append(flips.format(fixed=len(comparison.fixed), broken=len(comparison.broken)))
    show = st.warning if worse else st.success if better else st.info
    show(plain(" ".join(sentences)), icon=":material/compare_arrows:")


def _notes(comparison: Comparison) -> list[str]:
    notes = [_("A difference is clear when its whole range lies on one side of zero.")]
    if count := comparison.pairs:
        paired = ngettext(
            "Both sides answer the same {count} question, so only that is compared.",
            "Both sides answer the same {count} questions, so those are compared in pairs.",
            count,
        )
        notes.append(paired.format(count=formats.number(count)))
    if comparison.shared:
        shared = _("Dialogs found on both sides count only as “before”: {count}.")
        notes.append(shared.format(count=formats.number(comparison.shared)))
    return notes


def _table(scope: Scope, sides: Sides, comparison: Comparison) -> None:
    columns = [
        Column(kind="text", text=_("Criterion")),
        Column(kind="figure", text=_("Before")),
        Column(kind="figure"),
        Column(kind="figure", text=_("After")),
        Column(kind="figure"),
        Column(kind="figure", text=_("Difference, points")),
        Column(kind="figure", text=_("Likely range")),
        Column(kind="text", text=_("Conclusion")),
    ]
    ends = [abs(end) for row in comparison.rows for end in row.difference.interval or ()]
    rows = [_row(scope, sides, row, max([*ends, 0.05])) for row in comparison.rows]
    show_grid("comparison", _("Compare"), columns, rows)


def _row(scope: Scope, sides: Sides, row: Row, widest: float) -> list[Cell]:
    measure, difference = row.measure, row.difference

    def side(rate: Rate, wanted: DialogFilter) -> list[Cell]:
        link = link_to_dialogs(scope, wanted, measure)
        if wanted.source_ids and len(wanted.source_ids) == 1:
            link["source"] = str(wanted.source_ids[0])
        return [
            Cell(text=formats.percent(rate.value), link=link, screen="results"),
            Cell(note=count_behind(measure, rate)),
        ]

    cells = [
        Cell(text=f"Σ {measure.name}" if measure.kind is Kind.GROUP else measure.name),
        *side(difference.before, sides.before),
        *side(difference.after, sides.after),
    ]
    if difference.size is None or difference.interval is None:
        return [*cells, Cell(), Cell(), Cell(text=_("Nothing to compare"), tone="muted")]
    (low, high), tone = difference.interval, CHANGE_TONES[difference.change]
    verdict = f"{CHANGE_SIGNS[difference.change]} {change_name(difference.change)}".strip()
    if row.reworded:
        verdict, tone = _("↻ Judged under different wordings"), "muted"
    span = [0.5 + end / widest / 2 for end in (low, difference.size, high)]
    return [
        *cells,
        Cell(text=signed_points(difference.size), span=span, tone=tone),
        Cell(text=f"{signed_points(low)} … {signed_points(high)}", tone="muted"),
        Cell(text=verdict, hint=verdict, tone=tone),
    ]


def _flips(scope: Scope, key: str, title: str, flips: list[Flip]) -> None:
    title = title.format(count=formats.number(len(flips)))
    st.subheader(title, anchor=False)
    shown = flips[:_MOST_FLIPS]
    asked = {d.number: opening_words(d) for d in load_dialogs({flip.after for flip in shown})}
    columns = [
        Column(kind="text", text=_("Question")),
        Column(kind="mark", text=_("Before")),
        Column(kind="mark", text=_("After")),
    ]
    failed, passed = Cell(text="✗", tone="bad"), Cell(text="✓", tone="good")
    before, after = (failed, passed) if key == "fixed" else (passed, failed)
    rows = [
        [
            Cell(
                text=asked.get(flip.after, ""),
                note=scope.version.checklist.criterion(flip.criterion).short_name,
            ),
            before | Cell(link={"dialog": str(flip.before), "cell": flip.criterion}),
            after | Cell(link={"dialog": str(flip.after), "cell": flip.criterion}),
        ]
        for flip in shown
    ]
    if rows:
        show_grid(key, title, columns, rows)
    if len(flips) > len(shown):
        st.caption(_("The first {count} are listed.").format(count=len(shown)))

"""The matrix: dialogs × criteria, worst first."""

from typing import Any

import numpy as np
import streamlit as st

from core.analysis.figures import NOT_JUDGED
from core.analysis.marks import (
    Mark,
    answerer_words,
    count_marks,
    mark_of,
    marks_among,
    rate_of,
    signed_name,
)
from core.analysis.matrix import Matrix, scored_groups
from core.analysis.periods import start_day
from core.analysis.rates import Rate
from core.analysis.selection import (
    Cells,
    Listed,
    Order,
    cells_to_step_through,
    in_order,
    with_outcome,
)
from core.domain.arrays import Mask
from core.domain.checklists import Criterion
from core.domain.targets import meets_target
from core.translations import _, formats
from core.trust.badges import Trust, TrustState, criterion_trust
from pages.parts.address import url_choice
from pages.parts.chat import opening_words
from pages.parts.results.criteria_view import criterion_details
from pages.parts.results.dialog_view import first_failure_button
from pages.parts.results.grid import Cell, GridColumn, Tone, show_grid
from pages.parts.results.links import nothing_fits, pick_page
from pages.parts.results.wording import dialogs_count, passes_of, rate_cell, tally_text
from pages.parts.scope import Scope

_PAGE = 50
_MOST_UPRIGHT_HEADS = 12
_TONES: dict[Mark, Tone] = {
    Mark.PASS: "good",
    Mark.FAIL: "bad",
    Mark.YES: "signal",
    Mark.NOT_JUDGED: "unknown",
}


def pick_rows(matrix: Matrix) -> tuple[str | None, Mark | None, Order]:
    names = {criterion.key: signed_name(criterion) for criterion in matrix.criteria}
    orders = {Order.WORST: _("Worst first"), Order.NEWEST: _("Newest first")}
    quiet: dict[str, Any] = {"label_visibility": "collapsed"}
    key = url_choice(
        _("Criterion"), "criterion", names, None, placeholder=_("Any criterion"), width=230, **quiet
    )
    possible = marks_among(c for c in matrix.criteria if key in (None, c.key))
    marks = {mark: f"{mark.sign} {mark.words}" for mark in possible}
    mark = url_choice(
        _("Outcome"), "outcome", marks, None, placeholder=_("Any outcome"), width=190, **quiet
    )
    order = url_choice(_("Sort order"), "order", orders, Order.WORST, width=170, **quiet)
    return key, mark, order


def matrix_view(scope: Scope, matrix: Matrix) -> tuple[Listed | None, Cells]:
    """The heads give the rates of all of `matrix`, whichever outcome the rows are narrowed to."""
    with st.container(horizontal=True, vertical_alignment="center"):
        key, outcome, order = pick_rows(matrix)
        listed = Listed(outcome, key) if outcome else None
        shown = in_order(with_outcome(matrix, outcome, key), order, key)
        failures = cells_to_step_through(shown, outcome, key)
        first_failure_button(failures)
        st.space("stretch")
        st.markdown(_summary(matrix, len(shown)), width="content")
    trust = criterion_trust(matrix)
    if key:
        criterion_details(matrix, scope.version.checklist.criterion(key), trust.get(key))
    if not len(shown):
        nothing_fits(scope)
        return listed, failures
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page = shown[pick_page(len(shown), _PAGE)]
        st.caption(_legend(page), text_alignment="right")
    with table:
        columns = _columns(matrix, trust, key)
        slanted = sum(column["kind"] == "mark" for column in columns) > _MOST_UPRIGHT_HEADS
        show_grid("matrix", _("Matrix"), columns, _rows(page, key), slanted=slanted)
    return listed, failures


def _summary(matrix: Matrix, shown: int) -> str:
    parts = [dialogs_count(len(matrix))]
    if shown < len(matrix):
        parts.append(_("shown: {count}").format(count=formats.number(shown)))
    if incomplete := int(matrix.incomplete.sum()):
        parts.append(_("not fully judged: {count}").format(count=formats.number(incomplete)))
    if awaiting := int(matrix.awaiting.any(axis=1).sum()):
        parts.append(_("awaiting review: {count}").format(count=formats.number(awaiting)))
    return f":gray[{' · '.join(parts)}]"


def _legend(page: Matrix) -> str:
    parts = [f"{mark.sign}\xa0{mark.words.lower()}" for mark in marks_among(page.criteria)]
    extras = {
        _("✗! critical failure"): page.critical_failures,
        _("✎ a person's answer"): page.labelled,
        _("↻ older wording"): page.outdated,
        _("… incomplete score"): _partly_scored(page),
    }
    return " · ".join([*parts, *(words for words, cells in extras.items() if cells.any())])


def _partly_scored(page: Matrix) -> Mask:
    return np.asarray(((page.outcomes == NOT_JUDGED) & ~page.signals).any(axis=1))


def _marks_across(matrix: Matrix) -> int:
    return len(matrix.criteria) + len(scored_groups(matrix.version.checklist))


def _has_room_for_text(matrix: Matrix) -> bool:
    return _marks_across(matrix) <= 18


def _columns(matrix: Matrix, trust: dict[str, Trust], chosen: str | None) -> list[GridColumn]:
    checklist = matrix.version.checklist
    columns = [
        GridColumn(kind="name", text=_("Chat")),
        GridColumn(kind="figure", text=_("Date"), spare=True),
    ]
    if _has_room_for_text(matrix):
        columns.append(GridColumn(kind="text", text=_("First message"), spare=True))
    columns.append(_score_head(_("Score"), Rate.of_scores(matrix.scores), checklist.target))
    columns += [
        _criterion_head(matrix, c, trust.get(c.key), c.key == chosen) for c in matrix.criteria
    ]
    return columns + [
        _score_head(f"Σ {group}", Rate.of_scores(matrix.group_scores(group)), None)
        for group in scored_groups(checklist)
    ]


def _score_head(name: str, rate: Rate, target: float | None) -> GridColumn:
    return GridColumn(
        kind="mark",
        narrow=True,
        text=name,
        rate=formats.percent(rate.value, target),
        note=formats.number(rate.count),
        hint=f"{name}: {formats.percent(rate.value, target)} ({dialogs_count(rate.count)})",
        tone=_head_tone(rate.value, target),
    )


def _criterion_head(
    matrix: Matrix, criterion: Criterion, trust: Trust | None, chosen: bool
) -> GridColumn:
    tally = matrix.tallies[criterion.key]
    rate, target = rate_of(criterion, tally), None if criterion.signal else criterion.target
    hints = [criterion.question, tally_text(criterion, tally)]
    if target:
        hints.append(_("target {target}").format(target=formats.exact_percent(target)))
    hints.append(f"{trust.sign} {trust.badge}" if trust else answerer_words(matrix, criterion))
    if trust and trust.likely_rate and not criterion.signal:
        hints.append(trust.likely_rate.sentence)
    sign = trust.sign if trust and trust.state is not TrustState.NOT_CHECKED else ""
    if count_marks(criterion, tally).get(Mark.AWAITING_REVIEW):
        sign = Mark.AWAITING_REVIEW.sign
    many = _marks_across(matrix) >= _MOST_UPRIGHT_HEADS
    return GridColumn(
        kind="mark",
        text=("! " if criterion.critical else "") + signed_name(criterion),
        rate=formats.percent(rate.value, target),
        note=formats.number(rate.count) if many else passes_of(rate),
        sign=sign,
        hint="\n".join(hints),
        tone=_head_tone(rate.value, target),
        link={"criterion": None, "outcome": None}
        if chosen
        else {"criterion": criterion.key, "outcome": Mark.YES if criterion.signal else Mark.FAIL},
        chosen=chosen,
    )


def _head_tone(value: float | None, target: float | None) -> Tone | None:
    return None if meets_target(value, target) else "bad"


def _rows(page: Matrix, chosen: str | None) -> list[list[Cell]]:
    zone, checklist = page.zone, page.version.checklist
    groups = [page.group_scores(group) for group in scored_groups(checklist)]
    dialogs = {dialog.number: dialog for dialog in page.records.load_dialogs(page.dialogs.numbers)}
    incomplete, rows = _partly_scored(page), []
    for row, number in enumerate(page.dialogs.numbers.tolist()):
        if (dialog := dialogs.get(number)) is None:
            continue
        link = {"dialog": str(number), "cell": chosen}
        day, opening = start_day(page.dialogs, row, zone), opening_words(dialog)
        cells = [
            Cell(text=dialog.title, hint=f"{dialog.title}\n{opening}", link=link),
            Cell(text=formats.short_day(day), hint=formats.day(day), tone="muted"),
        ]
        if _has_room_for_text(page):
            cells.append(Cell(text=opening, hint=opening, link=link))
        cells.append(_score(page.scores[row], checklist.target, incomplete[row]))
        cells += [_mark(page, row, column) for column in range(len(page.criteria))]
        rows.append(cells + [_score(s[row], None, False) | Cell(tone="muted") for s in groups])
    return rows


def _score(score: float, target: float | None, incomplete: bool) -> Cell:
    value = None if np.isnan(score) else float(score)
    cell = rate_cell(value, target)
    if incomplete:
        cell.update({"sign": "…", "hint": _("Incomplete: some criteria have no result yet.")})
    return cell


def _mark(page: Matrix, row: int, column: int) -> Cell:
    criterion = page.criteria[column]
    mark = mark_of(criterion, page.outcome(row, column))
    critical = criterion.critical and mark is Mark.FAIL
    return Cell(
        text=mark.sign + "!" * critical,
        tone="critical" if critical else _TONES.get(mark, "muted"),
        sign="✎" if page.labelled[row, column] else "↻" if page.outdated[row, column] else "",
        hint=f"{criterion.short_name}: {mark.words}",
        link={"dialog": str(page.dialogs.numbers[row]), "cell": criterion.key},
    )

"""Whom to coach, and on what."""

import streamlit as st

from core.domain.filters import DialogFilter
from core.results.breakdown import ENOUGH_TO_RANK
from core.team.ranking import Ranked, Ranking, Standing
from core.translations import _, formats
from core.translations.vocabulary import field_name
from pages.parts.results.grid import Cell, GridColumn, Tone, show_grid
from pages.parts.results.links import Link, link_to_dialogs, pick_page
from pages.parts.results.wording import (
    critical_cell,
    critical_column,
    likely_range,
    rate_cell,
    shown_difference,
    signed_points,
)
from pages.parts.scope import Scope
from pages.parts.text import plain

_PAGE = 50
_TONES: dict[Standing, Tone] = {
    Standing.BETTER: "good",
    Standing.WORSE: "bad",
    Standing.HARDER_CHATS: "signal",
    Standing.EASIER_CHATS: "signal",
}


def ranking_view(scope: Scope, wanted: DialogFilter, ranking: Ranking) -> None:
    if not ranking.agents:
        st.info(_("No agent wrote in these chats, and nobody is scored for the bot."))
        return
    table = st.container()
    page = ranking.agents[pick_page(len(ranking.agents), _PAGE)]
    ends = [
        end for one in ranking.agents if _is_ranked(one) for end in one.difference.interval or ()
    ]
    widest = max([0.01, *map(abs, ends)])
    columns = [
        GridColumn(kind="name", text=_("Agent")),
        GridColumn(kind="figure", text=_("Chats"), spare=True),
        GridColumn(kind="figure", text=_("Score")),
        GridColumn(kind="figure", text=_("Likely range"), spare=True),
        GridColumn(kind="figure", text=_("Colleagues")),
        GridColumn(kind="figure", text=_("Difference, points"), spare=True),
        GridColumn(kind="text", text=_("Against the rest")),
        critical_column(scope.version.checklist.criteria),
        GridColumn(kind="text", text=_("Weakest point")),
    ]
    rows = [_row(scope, wanted, one, widest) for one in page]
    with table:
        show_grid("ranking", _("Ranking"), columns, rows)
    st.caption(plain(" ".join(_notes(ranking))))


def link_to_own_chats(scope: Scope, wanted: DialogFilter, person: str) -> Link:
    link = link_to_dialogs(scope, wanted) | {"agent": person}
    field = st.query_params.get("agent_field")
    return link | {"agent_field": field} if field else link


def _is_ranked(one: Ranked) -> bool:
    return one.standing is not Standing.TOO_FEW


def _row(scope: Scope, wanted: DialogFilter, one: Ranked, widest: float) -> list[Cell]:
    target, tone = scope.version.checklist.target, _TONES.get(one.standing, "muted")
    chats, difference = link_to_own_chats(scope, wanted, one.name), one.difference
    others, own = difference.shown(target)
    gap = Cell()
    if _is_ranked(one) and difference.interval and difference.size is not None:
        low, high = difference.interval
        gap = Cell(
            text=shown_difference(difference, target),
            span=[0.5 + end / widest / 2 for end in (low, difference.size, high)],
            hint=f"{_('Likely range')}: {signed_points(low)} … {signed_points(high)}",
            tone=tone,
        )
    weakest = Cell()
    if one.weakest:
        failures = chats | {"criterion": one.weakest.key, "outcome": "fail"}
        weakest = Cell(
            text=one.weakest.short_name, hint=one.weakest.question, link=failures, screen="results"
        )
    score = rate_cell(one.score.value, target) | Cell(text=own)
    return [
        Cell(text=one.name, hint=one.name, link={"person": one.name, "page": None}),
        Cell(text=formats.number(one.score.count), link=chats, screen="results"),
        score if _is_ranked(one) else score | Cell(tone="muted"),
        Cell(text=likely_range(one.score), tone="muted"),
        Cell(text=others, hint=one.allowance),
        gap,
        Cell(text=one.standing.words, hint=one.allowance or one.standing.words, tone=tone),
        critical_cell(one.critical_failures),
        weakest,
    ]


def _notes(ranking: Ranking) -> list[str]:
    notes = [
        _(
            "The lowest come first; click a name for that person's page. Where a bar crosses the "
            "middle line, the difference may be chance. Agents with fewer than {count} scored "
            "chats are not ranked."
        ).format(count=ENOUGH_TO_RANK)
    ]
    if ranking.allows_for:
        fields = formats.listing([field_name(name) for name in ranking.allows_for])
        words = _("Colleagues are compared on chats that match in: {fields}.")
        notes.append(words.format(fields=fields))
    if ranking.unattributed:
        words = _("Failures in shared chats that quote no reply count for nobody: {count}.")
        notes.append(words.format(count=formats.number(ranking.unattributed)))
    return notes

"""Scores by agent, channel or any other field."""

import streamlit as st

from core.analysis.marks import Mark, rate_of, signed_name
from core.analysis.matrix import Matrix
from core.analysis.rates import Rate
from core.domain.checklists import Criterion
from core.domain.fields import ComputedField
from core.domain.phrases import is_tag_field
from core.results.breakdown import ENOUGH_TO_RANK, Breakdown, Slice, break_down, breakdown_fields
from core.translations import _, formats
from core.translations.vocabulary import field_name, field_value
from pages.parts.address import url_choice
from pages.parts.results.grid import Cell, GridColumn, Parameters, show_grid
from pages.parts.results.links import group_parameters, pick_page
from pages.parts.results.wording import (
    CHANGE_TONES,
    criterion_cell,
    critical_cell,
    critical_column,
    likely_range,
    passes_of,
    rate_cell,
)

_PAGE = 50
_MOST_UPRIGHT_HEADS = 9


def breakdown_view(matrix: Matrix) -> None:
    fields = breakdown_fields(matrix)
    if not fields:
        st.info(_("These chats have no field to break down by, such as an agent or a channel."))
        return
    field = url_choice(
        _("Break down by"),
        "by",
        {name: field_name(name) for name in fields},
        default=min(fields, key=lambda name: (name != ComputedField.TOPIC, not is_tag_field(name))),
        label_visibility="collapsed",
        icon=":material/category:",
        width=250,
    )
    breakdown = break_down(matrix, field)
    if breakdown.slices:
        _table(matrix, breakdown)
    else:
        st.info(_("No agent wrote in these chats, and nobody is scored for the bot."))


def _table(matrix: Matrix, breakdown: Breakdown) -> None:
    table = st.container()
    page = breakdown.slices[pick_page(len(breakdown.slices), _PAGE)]
    criteria = [
        c for c in matrix.criteria if any(s.tallies[c.key].counted for s in breakdown.slices)
    ]
    columns = [
        GridColumn(
            kind="name", text=_("Agent") if breakdown.of_people else field_name(breakdown.field)
        ),
        GridColumn(kind="figure", text=_("Chats")),
        GridColumn(kind="figure", text=_("Score")),
        GridColumn(kind="text", text=_("Against the rest")),
        critical_column(matrix.criteria),
        *(GridColumn(kind="mark", text=signed_name(c), hint=c.question) for c in criteria),
    ]
    rows = [_row(matrix, breakdown, one, criteria) for one in page]
    with table:
        show_grid(
            "breakdown", _("Breakdown"), columns, rows, slanted=len(criteria) > _MOST_UPRIGHT_HEADS
        )
    notes = [
        _("Worst first. Groups of fewer than {count} scored chats are not ranked.").format(
            count=ENOUGH_TO_RANK
        )
    ]
    if breakdown.of_people:
        notes.append(
            _(
                "Agents are scored on every chat that they wrote in, and blamed only for their "
                "own messages. Click a name for that person's page, or a figure for its chats."
            )
        )
    elif sum(one.dialogs for one in breakdown.slices) > len(matrix):
        notes.append(_("A chat with several tags counts under each of them."))
    if breakdown.unattributed:
        words = _("Failures in shared chats that quote no reply count for nobody: {count}.")
        notes.append(words.format(count=formats.number(breakdown.unattributed)))
    st.caption(" ".join(notes))


def _row(matrix: Matrix, breakdown: Breakdown, one: Slice, criteria: list[Criterion]) -> list[Cell]:
    chosen = group_parameters(breakdown.field, one.value, breakdown.of_people)
    link: Parameters = {"view": None, "criterion": None, "outcome": None, "agent": None, **chosen}
    name, change = field_value(breakdown.field, one.value), one.against_the_rest
    cells = [
        Cell(text=name, hint=name)
        | (_to_agents(breakdown, one) if breakdown.of_people else Cell(link=link)),
        Cell(text=formats.number(one.dialogs), link=link),
        _muted_if_few(rate_cell(one.score.value, matrix.version.checklist.target), one.score)
        | Cell(bar=one.score.value, hint=f"{_('Likely range')}: {likely_range(one.score)}"),
        Cell(text=change.signed(one.standing), hint=one.standing, tone=CHANGE_TONES[change]),
        critical_cell(one.critical_failures),
    ]
    for criterion in criteria:
        rate = rate_of(criterion, one.tallies[criterion.key])
        failures = {
            "criterion": criterion.key,
            "outcome": Mark.YES if criterion.signal else Mark.FAIL,
        }
        cell = _muted_if_few(criterion_cell(criterion, rate), rate)
        hint = f"{criterion.short_name}: {cell['text']} ({passes_of(rate)})"
        note = formats.number(rate.count) if rate.count else ""
        cells.append(cell | Cell(note=note, hint=hint, link={**link, **failures}))
    return cells


def _to_agents(breakdown: Breakdown, one: Slice) -> Cell:
    """With the filters that are in force here."""
    kept = {name: st.query_params.get_all(name) for name in st.query_params}
    page = {"view": "ranking", "person": one.value, "agent_field": breakdown.field}
    return Cell(link={**kept, **page}, screen="agents")


def _muted_if_few(cell: Cell, rate: Rate) -> Cell:
    return cell if rate.count >= ENOUGH_TO_RANK else cell | Cell(tone="muted")

"""One agent against the team, with no colleague's name."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis.matrix import Matrix
from core.analysis.rates import Rate
from core.team.coaching import CoachingSheet, coaching_sheet
from core.translations import _, formats
from pages.parts.address import set_parameter
from pages.parts.results.charts import show_against_team
from pages.parts.results.dialog_view import open_cell
from pages.parts.results.downloads import coaching_button
from pages.parts.results.grid import Cell, Column, show_grid
from pages.parts.results.wording import dialogs_count, passes_of, tone_of
from pages.parts.text import plain, shortened


def coaching_view(matrix: Matrix, person: str, field: str, beside: DeltaGenerator) -> None:
    sheet = coaching_sheet(matrix, person, field)
    beside.button(
        _("All agents"), icon=":material/arrow_back:", on_click=set_parameter, args=("person", None)
    )
    with beside:
        coaching_button(sheet)
    figures, examples = st.columns(2)
    summary = _("Score {score} over {dialogs}; the team's is {team}.").format(
        score=formats.percent(sheet.score.value),
        dialogs=dialogs_count(sheet.score.count),
        team=formats.percent(sheet.team_score.value),
    )
    with figures.card(plain(person), caption=plain(summary), icon=":material/person:"):
        if sheet.trend:
            show_against_team(sheet)
        _criteria(sheet)
    with examples.card(_("Examples to go through"), icon=":material/forum:"):
        _examples(sheet)


def _criteria(sheet: CoachingSheet) -> None:
    columns = [
        Column(kind="text", text=_("Weakest criteria")),
        Column(kind="figure", text=_("Pass rate")),
        Column(kind="figure"),
        Column(kind="figure", text=_("Team")),
    ]
    rows = [
        [
            Cell(text=criterion.short_name, hint=criterion.question),
            Cell(
                text=formats.percent(own.pass_rate),
                bar=own.pass_rate,
                tone=tone_of(own.pass_rate, criterion.target),
            ),
            Cell(text=passes_of(Rate.of_tally(own)), tone="muted"),
            Cell(text=formats.percent(team.pass_rate)),
        ]
        for criterion, own, team in sheet.criteria
    ]
    show_grid("coaching", _("Weakest criteria"), columns, rows)


def _examples(sheet: CoachingSheet) -> None:
    if not sheet.examples:
        st.success(_("No failures belong to this agent."), icon=":material/check_circle:")
    for place, example in enumerate(sheet.examples):
        with st.container(gap=None):
            where = f"{plain(shortened(example.dialog_title, 30))} · {formats.day(example.day)}"
            st.button(
                f"**{plain(example.criterion.short_name)}** &nbsp;:gray[{where}]",
                key=f"example_{place}",
                type="tertiary",
                icon=":material/visibility:",
                on_click=open_cell,
                args=(example.dialog_number, example.criterion.key),
            )
            st.text(example.reason)
            if example.quote:
                st.caption(plain(formats.quoted(example.quote)))

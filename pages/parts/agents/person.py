"""One agent's page: how they stand, what to talk about, and their coaching."""

import streamlit as st

from core.analysis.rates import Rate
from core.domain.coaching import CoachingSession
from core.domain.filters import DialogFilter
from core.results.people import ByPerson
from core.team.agent_profile import AgentProfile, Example, agent_profile
from core.team.ranking import Ranked, Ranking, Standing
from core.translations import _, formats
from core.translations.figures import field_number
from core.translations.vocabulary import field_name
from pages.parts.address import set_parameter, url_choice
from pages.parts.agents.coaching import show_sessions
from pages.parts.agents.coaching_form import record_session_button
from pages.parts.agents.ranking import link_to_own_chats
from pages.parts.results.charts import show_against_team
from pages.parts.results.dialog_view import open_cell
from pages.parts.results.downloads import agent_workbook_button
from pages.parts.results.grid import Cell, GridColumn, show_grid
from pages.parts.results.wording import dialogs_count, likely_range, passes_of, rate_cell
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened


def pick_person(ranking: Ranking) -> Ranked | None:
    agents = {one.name: one for one in sorted(ranking.agents, key=lambda one: one.name.casefold())}
    name = url_choice(
        _("Agent"),
        "person",
        {name: name for name in agents},
        None,
        placeholder=_("Find an agent"),
        label_visibility="collapsed",
        icon=":material/person:",
        width=220,
    )
    if name is None and st.query_params.get("person"):
        st.toast(_("This agent has no chats that fit the filters."))
    return agents[name] if name else None


def person_view(
    scope: Scope,
    wanted: DialogFilter,
    shares: ByPerson,
    ranked: Ranked,
    sessions: list[CoachingSession],
) -> None:
    profile = agent_profile(shares, ranked.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            _("All agents"),
            icon=":material/arrow_back:",
            on_click=set_parameter,
            args=("person", None),
        )
        st.header(plain(ranked.name), anchor=False, width="stretch")
        agent_workbook_button(shares, ranked.name, wanted)
        record_session_button(scope, profile, ranked.weakest)
    figures, talk = st.columns(2)
    with figures.card(_("Against the team"), icon=":material/show_chart:"):
        st.markdown(plain(_summary(ranked)))
        if profile.trend:
            show_against_team(profile)
        _criteria(scope, wanted, profile)
        if profile.times:
            _times(profile)
    with talk:
        show_sessions(scope, [one for one in sessions if one.agent == ranked.name])
        with st.card(_("Examples to go through"), icon=":material/forum:"):
            if not profile.examples:
                st.success(_("No failures belong to this agent."), icon=":material/check_circle:")
            _examples(profile.examples, "failed")
    if profile.good_examples:
        with figures.card(_("Where they did it well"), icon=":material/thumb_up:"):
            _examples(profile.good_examples, "passed")


def _summary(ranked: Ranked) -> str:
    if not ranked.score.count:
        return _("None of their chats has a score yet.")
    others, own = ranked.difference.shown(None)
    score = _("Score {score} over {dialogs}, likely {range}.").format(
        score=own, dialogs=dialogs_count(ranked.score.count), range=likely_range(ranked.score)
    )
    verdict = {
        Standing.BETTER: _("That is above their colleagues' {others} by more than chance."),
        Standing.WORSE: _("That is below their colleagues' {others} by more than chance."),
        Standing.TOO_FEW: _("That is too few to compare with anyone."),
    }.get(ranked.standing, _("That is not clearly different from their colleagues' {others}."))
    if not ranked.colleagues.count:
        return score
    return f"{score} {ranked.allowance} {verdict.format(others=others)}"


def _criteria(scope: Scope, wanted: DialogFilter, profile: AgentProfile) -> None:
    columns = [
        GridColumn(kind="text", text=_("Weakest criteria")),
        GridColumn(kind="figure", text=_("Pass rate")),
        GridColumn(kind="figure"),
        GridColumn(kind="figure", text=_("Team")),
    ]
    chats = link_to_own_chats(scope, wanted, profile.person)
    rows = [
        [
            Cell(
                text=criterion.short_name,
                hint=criterion.question,
                link=chats | {"criterion": criterion.key},
                screen="results",
            ),
            rate_cell(own.pass_rate, criterion.target) | Cell(bar=own.pass_rate),
            Cell(text=passes_of(Rate.of_tally(own)), tone="muted"),
            Cell(text=formats.percent(team.pass_rate, criterion.target)),
        ]
        for criterion, own, team in profile.criteria
    ]
    show_grid("weakest", _("Weakest criteria"), columns, rows)


def _times(profile: AgentProfile) -> None:
    columns = [GridColumn(kind="text", text=_("Waiting times"))]
    columns += [GridColumn(kind="figure", text=head) for head in (_("Median"), _("Team"))]
    rows = [
        [
            Cell(text=field_name(field)),
            *(Cell(text=field_number(field, one.median)) for one in both),
        ]
        for field, both in profile.times.items()
    ]
    show_grid("own_times", _("Waiting times"), columns, rows)


def _examples(examples: list[Example], key: str) -> None:
    for place, example in enumerate(examples):
        with st.container(gap=None):
            where = f"{plain(shortened(example.dialog_title, 30))} · {formats.day(example.day)}"
            st.button(
                f"**{plain(example.criterion.short_name)}** &nbsp;:gray[{where}]",
                key=f"{key}_{place}",
                type="tertiary",
                icon=":material/visibility:",
                on_click=open_cell,
                args=(example.dialog_number, example.criterion.key),
            )
            if example.reason:
                st.text(example.reason)
            if example.quote:
                st.caption(plain(formats.quoted(example.quote)))

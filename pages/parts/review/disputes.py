"""Agents' disputes, one at a time, to uphold or overturn."""

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.checklists import Answer, Criterion
from core.domain.filters import DialogFilter
from core.domain.reviews import Dispute
from core.results.dialogs import find_dialogs, load_dialog
from core.results.loader import load_results
from core.team.disputes import list_disputes, obstacles, often_overturned, settle, to_settle
from core.translations import _, formats
from pages.parts.address import set_parameter, url_choice
from pages.parts.feedback import announce, refusals_shown
from pages.parts.filters import pick_team
from pages.parts.navigation import link_to
from pages.parts.review.asking import beside_chat, show_result
from pages.parts.review.dispute_words import dispute_badge, show_words
from pages.parts.review.links import view_button
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer, time_zone

_MOST_SETTLED_LISTED = 200


def show_disputes(scope: Scope, matrix: Matrix) -> None:
    viewer, version = current_viewer(), scope.version
    everything = list_disputes(viewer, version)
    _point_out(scope, everything)
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    summary = toolbar.container()
    with toolbar:
        team = pick_team()
    if team:
        of_team = set(
            find_dialogs(viewer, DialogFilter(fields=team, excluded=None)).numbers.tolist()
        )
        everything = [one for one in everything if one.dialog_number in of_team]
    mine = to_settle(viewer, everything)
    ids = {one.id for one in mine}
    others = [one for one in everything if one.is_open and one.id not in ids]
    settled = [one for one in reversed(everything) if not one.is_open][:_MOST_SETTLED_LISTED]
    listed = {one.id: one for one in (*mine, *others, *settled)}
    with toolbar:
        counts = _("Waiting for you: {mine}. For a colleague: {others}.")
        summary.markdown(counts.format(mine=len(mine), others=len(others)))
        chosen = url_choice(
            _("Dispute"),
            "dispute",
            {number: _title(scope, one) for number, one in listed.items()},
            mine[0].id if mine else None,
            placeholder=_("Look at another dispute"),
            label_visibility="collapsed",
            width=520,
        )
    if chosen is None:
        st.success(_("No dispute is waiting for you."), icon=":material/check:")
    else:
        # Pinned, so that a colleague's click cannot put another dispute under these buttons.
        set_parameter("dispute", chosen)
        _one(scope, listed[chosen])


def _point_out(scope: Scope, everything: list[Dispute]) -> None:
    for often in often_overturned(scope.version, everything):
        criterion = often.criterion
        sentence = _("“{name}” is often overturned: in {overturned} of {settled} disputes.")
        words = sentence.format(
            name=criterion.short_name, overturned=often.overturned, settled=often.settled
        )
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange[:material/warning:] {plain(words)}", width="stretch")
            if criterion.needs_judge:
                view_button(_("Improve the judge"), "judge", criterion.key)
            else:
                link_to(
                    "checklists", _("Edit the checklist"), "edit", checklist=str(scope.entry.id)
                )


def _title(scope: Scope, dispute: Dispute) -> str:
    state = _("Result overturned") if dispute.is_overturned else _("Result upheld")
    day = formats.short_day(dispute.created_at.astimezone(time_zone()).date())
    name = scope.version.checklist.criterion(dispute.criterion).short_name
    parts = [f"#{dispute.id}", day, dispute.author, shortened(name, 30)]
    return " · ".join(parts if dispute.is_open else [*parts, state])


def _one(scope: Scope, dispute: Dispute) -> None:
    viewer, criterion = current_viewer(), scope.version.checklist.criterion(dispute.criterion)
    if (dialog := load_dialog(viewer, dispute.dialog_number)) is None:
        return
    result = next(load_results(viewer, scope.version, scope.judge, [dialog.number]))[criterion.key]
    quotes = result.verdict.quotes if result.verdict else ()
    with beside_chat(scope, dialog, [criterion], quotes, titled=True):
        show_result(result)
        zone = time_zone()
        byline = f"{dispute.author} · {formats.moment(dispute.created_at, zone)}"
        show_words(plain(byline), dispute.comment)
        if not dispute.is_open:
            parts = (dispute.settled_by, formats.moment(dispute.settled_at, zone))
            byline = plain(" · ".join(filter(None, parts)))
            st.markdown(f"{dispute_badge(dispute)} :gray[{byline}]")
        if obstacle := obstacles(viewer, [dispute])[0]:
            show_words(_("The reviewer's reply"), dispute.reply)
            st.info(obstacle, icon=":material/group:")
        else:
            _decide(scope, dispute, criterion)


def _decide(scope: Scope, dispute: Dispute, criterion: Criterion) -> None:
    choices = {
        _("Uphold the result"): criterion.good_answer.opposite,
        _("Overturn: it passes"): criterion.good_answer,
        _("Overturn: not applicable"): Answer.NOT_APPLICABLE,
    }
    # A form of its own for each state, so that a click meant for an open dispute changes no other.
    with st.form(f"settle_{dispute.id}_{dispute.settled_at}", border=False, enter_to_submit=False):
        reply = st.text_area(_("Your reply to the agent"), dispute.reply, height=68)
        with st.container(horizontal=True):
            pressed = [answer for label, answer in choices.items() if st.form_submit_button(label)]
    if pressed:
        with refusals_shown():
            settle(current_viewer(), scope.version, dispute, pressed[0], reply)
            announce(_("The dispute is settled, and the figures follow."))
            set_parameter("dispute", None)
            st.rerun()

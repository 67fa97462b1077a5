"""Why a criterion fails, what to change in the bot's prompt, and what the bot does not know."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import streamlit as st

from core.analysis.matrix import Matrix
from core.analysis.selection import NO_CELLS, Cells, cells_in_order
from core.domain.activity import Action
from core.domain.checklists import About, Criterion
from core.insights.causes import Group, Grouped, causes_of, dialogs_with_gaps, knowledge_gaps
from core.insights.fix_brief import (
    FixBrief,
    PromptChange,
    brief_as_text,
    next_step,
    write_fix_brief,
)
from core.insights.meaning.models import download, megabytes_to_download
from core.judges.writer import open_writer
from core.team.activity import record_export
from core.translations import _, current_language, formats
from core.trust.badges import TrustState, criterion_trust
from pages.parts.address import pick_one, set_parameter, url_number
from pages.parts.feedback import refusals_shown
from pages.parts.judges import pick_writing_judge
from pages.parts.navigation import link_to
from pages.parts.results.dialog_view import open_cell
from pages.parts.results.downloads import questions_button
from pages.parts.results.ratings_view import ratings_view
from pages.parts.review.links import pick_criterion
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened

Found = TypeVar("Found")

_QUESTIONS_SHOWN = 3


def causes_view(scope: Scope, matrix: Matrix) -> Cells:
    """Returns the cells of the group that is being read."""
    parts = {
        "causes": (_("Causes of failures"), _causes),
        "gaps": (_("What the bot does not know"), _gaps),
        "ratings": (_("What moves the rating"), ratings_view),
    }
    if _is_about_people(matrix.criteria):
        parts["gaps"] = _("What nobody could answer"), _gaps
    part = pick_one(_("View"), "part", {name: title for name, (title, _show) in parts.items()})
    with refusals_shown():
        return parts[part][1](scope, matrix)
    return NO_CELLS


def _causes(scope: Scope, matrix: Matrix) -> Cells:
    failed = {c.key: int(n) for c, n in zip(matrix.criteria, matrix.failures.sum(0), strict=True)}
    if not any(failed.values()):
        st.info(_("There are no failures here, so there is nothing to fix."))
        return NO_CELLS
    choice_side, causes_side = st.columns([2, 3], gap="large")
    with choice_side:
        criterion = pick_criterion(
            sorted((c for c in matrix.criteria if failed[c.key]), key=lambda c: -failed[c.key]),
            lambda c: _("{name} · failures: {count}").format(
                name=c.short_name, count=formats.number(failed[c.key])
            ),
        )
        st.markdown(f"**{plain(criterion.question)}**")
        trust = criterion_trust(matrix).get(criterion.key)
        if trust and trust.state is TrustState.WARNING:
            st.warning(
                _("The judge often disagrees with people here, so read the quotes with care.")
            )
    with causes_side:
        if not criterion.rule and not _has_models():
            return NO_CELLS
        numbers = matrix.dialogs.numbers[matrix.failures[:, matrix.column(criterion.key)]]
        brief = _kept(
            (scope, criterion.key, numbers.tolist()),
            lambda: FixBrief(criterion, causes_of(matrix, criterion.key)),
        )
        cells = _show_groups(matrix, brief.causes, _cause)
        if brief.prompt_change:
            _show_edits(brief.prompt_change)
    with choice_side:
        if criterion.about is About.AGENT or _is_about_people(matrix.criteria):
            link_to("agents", _("Whom to coach"), "support_agent", **scope.parameters)
        else:
            _offer_brief(scope, matrix, brief)
    return cells


def _is_about_people(criteria: Sequence[Criterion]) -> bool:
    """Then there is no prompt to edit, and no version to retest."""
    subjects = {criterion.about for criterion in criteria}
    return About.AGENT in subjects and About.BOT not in subjects


def _gaps(scope: Scope, matrix: Matrix) -> Cells:
    st.caption(
        _(
            "Add these to the knowledge base. They are the questions behind failed fact checks, "
            "unanswered questions and replies such as “I don't know”."
        )
    )
    if not (numbers := dialogs_with_gaps(matrix)):
        st.info(_("No chat here shows a gap in the knowledge base."))
    elif _has_models():
        with st.container(width=860):
            gaps = _kept((scope, None, numbers), lambda: knowledge_gaps(matrix))
            return _show_groups(matrix, gaps, _questions)
    return NO_CELLS


def _has_models() -> bool:
    if size := megabytes_to_download():
        with st.container(border=True, width=760):
            st.write(_("Grouping uses two small models on this computer, and needs no key."))
            if st.button(_("Download {size} MB").format(size=size), type="primary"):
                bar = st.progress(0.0)
                download(lambda done, total: bar.progress(done / total))
                st.rerun()
    return not size


def _kept(of: tuple[Scope, str | None, list[int]], find: Callable[[], Found]) -> Found:
    """The groups stay as they are while their chats are read, and until the failures change."""
    scope, *rest = of
    made_for = scope.parameters, scope.version.number, current_language(), rest
    if st.session_state.get("groups_for") != made_for:
        with st.spinner(_("Reading the failures…")):
            st.session_state.groups = find()
        st.session_state.groups_for = made_for
    found: Found = st.session_state.groups
    return found


def _show_groups(matrix: Matrix, grouped: Grouped, show: Callable[[Group], None]) -> Cells:
    def read(place: int) -> None:
        set_parameter("group", place)
        open_cell(*_cells(matrix, grouped.groups[place])[0])

    for place, group in enumerate(grouped.groups):
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                heading = f"**{plain(group.title)}** · {grouped.count_of(group)}"
                st.markdown(heading, width="stretch")
                st.button(_("Read these"), key=f"group_{place}", on_click=read, args=(place,))
            show(group)
    if grouped.sample_sentence:
        st.caption(grouped.sample_sentence)
    being_read = grouped.groups[url_number("group") or 0 :][:1]
    return _cells(matrix, being_read[0]) if being_read else NO_CELLS


def _cells(matrix: Matrix, group: Group) -> Cells:
    cells = np.zeros(matrix.outcomes.shape, dtype=bool)
    for failure in group.failures:
        column = matrix.column(failure.key) if failure.key else 0
        cells[matrix.dialogs.numbers == failure.dialog.number, column] = True
    return cells_in_order(matrix, cells)


def _cause(group: Group) -> None:
    typical = group.failures[0]
    if (words := group.advice or typical.reason) and words.rstrip(".") != group.title:
        st.text(words)
    others = [q for _dialog, q in group.quotes if q.rstrip(".").lower() != group.title.lower()]
    for quote in others[:2]:
        st.markdown(f":yellow-background[{plain(formats.quoted(shortened(quote, 240)))}]")
    if not group.quotes and not typical.reason:
        _questions(group)


def _questions(group: Group) -> None:
    asked = dict.fromkeys(failure.subject for failure in group.failures if failure.subject)
    for question in list(asked)[:_QUESTIONS_SHOWN]:
        st.caption(plain(formats.quoted(shortened(question, 200))))


def _offer_brief(scope: Scope, matrix: Matrix, brief: FixBrief) -> None:
    with st.container(horizontal=True):
        exported = partial(record_export, matrix.viewer, Action.EXPORTED_BRIEF, scope.entry.name)
        _download(_("Download the brief"), brief_as_text(brief), "fix-brief.txt", exported)
        questions_button(matrix, brief.criterion.key)
    if st.toggle(_("Ask a judge what to change")):
        writer = pick_writing_judge("brief_writer", scope.judge)
        if writer:
            prompt = st.text_area(
                _("The bot's prompt (optional)"),
                placeholder=_("Paste it to get proposed edits."),
                height=150,
                key="bot_prompt",
                persist_state="session",
            )
            if st.button(_("Write the fix brief"), type="primary"):
                with refusals_shown(), st.spinner(_("Reading the failures…")):
                    st.session_state.groups = write_fix_brief(brief, open_writer(writer), prompt)
                    st.rerun()
    st.caption(next_step())
    link_to("trends", _("Compare versions"), "compare_arrows", view="compare", **scope.parameters)


def _show_edits(change: PromptChange) -> None:
    st.header(_("Proposed edits to the bot's prompt"), anchor=False)
    if change.reasons:
        st.markdown("\n".join(f"- {plain(reason)}" for reason in change.reasons))
        st.code(change.diff, language="diff", wrap_lines=True)
        _download(_("Download the edited prompt"), change.after, "prompt.txt")
    else:
        st.write(_("The model proposed no edit that fits the prompt."))
    if change.dropped:
        words = _("Edits left out because they fit no single place in the prompt: {count}.")
        st.caption(words.format(count=change.dropped))


def _download(label: str, text: str, name: str, then: Callable[[], None] | None = None) -> None:
    st.download_button(label, text, name, icon=":material/download:", on_click=then or "ignore")

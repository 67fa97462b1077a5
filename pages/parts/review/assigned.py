"""The viewer's queue of reviews, everyone's progress, and the rule that fills the queues."""

from functools import partial

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.audits import Draw
from core.domain.filters import DialogFilter
from core.domain.reviews import Assignment, AssignmentRule
from core.results.corrections import Status, save_note, set_status, to_do_list
from core.results.dialogs import load_dialog
from core.results.loader import results_in
from core.team import assignments
from core.team.accounts import reviewers
from core.team.assignments import Progress, current_assignments, rule_of
from core.translations import _, formats, ngettext
from pages.parts.feedback import announce, confirm, refusals_shown
from pages.parts.number_box import pick_number
from pages.parts.review.asking import beside_chat, show_result
from pages.parts.review.audit import answer_draws
from pages.parts.review.audit_answers import answers_in_tab
from pages.parts.review.my_work import due_words
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened
from pages.parts.viewer import current_viewer


def show_assigned(scope: Scope, matrix: Matrix) -> None:
    viewer, checklist_id = current_viewer(), scope.entry.id
    if (rule := rule_of(viewer, checklist_id)) is None:
        with st.container(border=True, width=760):
            st.write(
                _(
                    "Set a rule once, and every week each reviewer gets a queue with a due date. "
                    "Nobody gets their own chat. Chats drawn at random are answered blind, so "
                    "they also show how far the judge can be trusted."
                )
            )
            _edit_rule(checklist_id, None)
        return
    assignments.fill_queues(viewer, checklist_id)
    _queue(scope, rule)


@st.fragment
def _queue(scope: Scope, rule: AssignmentRule) -> None:
    viewer = current_viewer()
    everyones = current_assignments(viewer, scope.entry.id)
    mine = [one for one in everyones if one.reviewer == viewer.name]
    progress = Progress.of(mine)
    drawn = [one for one in mine if one.audit_id]
    tab = answers_in_tab("assigned", scope.version)
    tab.audit_ids |= {one.dialog_number: one.audit_id or 0 for one in drawn}
    critical = next((one for one in mine if not (one.audit_id or one.done_at)), None)
    due = due_words(progress) if progress.left else ""
    # A critical failure comes first, but never cuts into a chat that has been begun.
    is_asked = (tab.is_busy or not critical) and answer_draws(
        scope, tab, [_as_draw(one) for one in drawn], remark=due
    )
    if critical and not is_asked:
        _critical_failure(scope, critical, [one for one in mine if not one.audit_id], due)
    if is_asked or critical:
        with st.expander(_("Everyone's progress, and the rule"), icon=":material/group:"):
            _team_and_rule(scope, rule, everyones)
        return
    if mine:
        st.success(_("Your reviews are done."), icon=":material/check:")
    elif viewer.name in rule.reviewers:
        st.info(_("Nothing is assigned to you yet. Queues fill as new chats are judged."))
    _team_and_rule(scope, rule, everyones)


def _as_draw(one: Assignment) -> Draw:
    return Draw(dialog_number=one.dialog_number, has_failure=False, chance=1, done_at=one.done_at)


def _critical_failure(scope: Scope, given: Assignment, among: list[Assignment], due: str) -> None:
    viewer, number = current_viewer(), given.dialog_number
    chat = scope.matrix(DialogFilter(numbers=(number,), excluded=None))
    failures, dialog = to_do_list(chat).having(Status.NEW), load_dialog(viewer, number)
    if dialog is None or not len(failures):
        st.info(_("A critical failure that another judge found is waiting; choose that judge."))
        return
    criterion = chat.criteria[failures.columns[0]]
    result = next(results_in(chat, [number]))[criterion.key]
    done = sum(bool(one.done_at) for one in among)
    place = _("Critical failure {number} of {total}").format(number=done + 1, total=len(among))
    st.progress(done / len(among), plain(f"{place} · {due} · {shortened(dialog.title, 40)}"))
    quotes = result.verdict.quotes if result.verdict else ()
    with beside_chat(scope, dialog, [criterion], quotes):
        show_result(result)
        with st.form(f"critical_{number}_{criterion.key}", border=False, enter_to_submit=False):
            note = st.text_area(_("A note on this result"), result.note, height=68)
            choices = {
                Status.CONFIRMED: _("Confirm the failure"),
                Status.FALSE_ALARM: _("False alarm"),
            }
            with st.container(horizontal=True):
                pressed = [one for one, label in choices.items() if st.form_submit_button(label)]
        if pressed:
            with refusals_shown():
                set_status(viewer, scope.version, criterion.key, [number], pressed[0])
                if note.strip() != result.note:
                    save_note(viewer, scope.version, number, criterion.key, note)
                st.rerun()


def _team_and_rule(scope: Scope, rule: AssignmentRule, everyones: list[Assignment]) -> None:
    team_side, rule_side = st.columns(2, gap="large")
    present = {one.name for one in reviewers(current_viewer())}
    with team_side, st.card(_("This week"), icon=":material/assignment:"):
        names = {*present.intersection(rule.reviewers), *(one.reviewer for one in everyones)}
        for name in sorted(filter(None, names), key=str.casefold):
            _progress_line(name, Progress.of([one for one in everyones if one.reviewer == name]))
        if not present.intersection(rule.reviewers):
            st.warning(_("None of the rule's reviewers can review any more; choose others."))
    with rule_side, st.card(_("The rule"), icon=":material/rule:"):
        _edit_rule(scope.entry.id, rule)


def _progress_line(name: str, progress: Progress) -> None:
    total = progress.done + progress.skipped + progress.left
    parts = [_("{place} of {count}").format(place=progress.done, count=total)]
    if progress.skipped:
        parts.append(_("skipped: {count}").format(count=progress.skipped))
    if progress.left:
        parts.append(due_words(progress))
    colour = "red" if progress.overdue else "gray"
    words = f"**{plain(name)}** &nbsp;:{colour}[{plain(' · '.join(parts))}]"
    st.progress(progress.done / (total or 1), words)


def _edit_rule(checklist_id: int, saved: AssignmentRule | None) -> None:
    viewer = current_viewer()
    if not viewer.is_administrator:
        st.caption(plain(_rule_words(saved)) if saved else _("Only an administrator can do this."))
        return
    names = [one.name or "" for one in reviewers(viewer)]
    rule = saved or AssignmentRule(reviewers=tuple(names))
    number = partial(pick_number, whole=True)
    with st.form(f"rule_{checklist_id}", border=False):
        each_side, days_side = st.columns(2)
        with each_side:
            label, most = _("Chats of every agent, each week"), assignments.MOST_EACH
            each = number(label, rule.chats_each, key=f"each_{checklist_id}", most=most).value
        with days_side:
            label, most = _("Days to review them"), assignments.MOST_DAYS
            key = f"days_{checklist_id}"
            days = number(label, rule.days_allowed, key=key, least=1, most=most).value
        chosen = st.multiselect(
            _("Shared between"), names, [name for name in rule.reviewers if name in names]
        )
        critical = st.checkbox(_("And every critical failure"), rule.critical)
        with st.container(horizontal=True):
            label = _("Save") if saved else _("Start assigning")
            saving = st.form_submit_button(label, type="primary")
            stopping = saved and st.form_submit_button(_("Stop assigning"))
    if saving and each is not None and days is not None:
        with refusals_shown():
            rule = AssignmentRule(
                reviewers=tuple(chosen),
                chats_each=int(each),
                critical=critical,
                days_allowed=int(days),
            )
            assignments.save_rule(viewer, checklist_id, rule)
            announce(_rule_words(rule))
            st.rerun()
    if stopping:
        confirm(
            _("Stop assigning reviews?"),
            _("The queues are emptied. The answers already given stay."),
            _("Stop assigning"),
            lambda: assignments.stop_assigning(current_viewer(), checklist_id),
        )


def _rule_words(rule: AssignmentRule) -> str:
    parts = []
    if count := rule.chats_each:
        words = ngettext(
            "{count} chat of every agent each week", "{count} chats of every agent each week", count
        )
        parts.append(words.format(count=count))
    if rule.critical:
        parts.append(_("every critical failure"))
    return _("To review: {what}. Reviewers: {who}.").format(
        what=formats.listing(parts), who=formats.listing(list(rule.reviewers))
    )

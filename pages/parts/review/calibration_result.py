"""After a calibration: people's agreement beside the judge's, and settling each answer."""

import streamlit as st

from core.analysis.rates import Rate
from core.domain.checklists import Answer, Criterion
from core.domain.verdicts import Verdict
from core.results.dialogs import dialog_titles, load_dialog
from core.results.loader import load_results
from core.team.calibration import Answered, CalibrationRound, Consensus
from core.translations import _, formats
from core.translations.vocabulary import answer_name
from pages.parts.address import set_parameter, url_choice
from pages.parts.binding import renewed
from pages.parts.feedback import refusals_shown
from pages.parts.results.grid import Cell, GridColumn, show_grid
from pages.parts.results.wording import dialogs_count, likely_range
from pages.parts.review.asking import HEIGHT, beside_chat
from pages.parts.scope import Scope
from pages.parts.text import plain, shortened


def show_calibration_result(scope: Scope, now: CalibrationRound) -> None:
    if not (answered := now.answered()):
        st.info(_("Nobody answered the present questions in this calibration."))
        return
    _agreement(scope, answered)
    agreed = {
        (one.dialog_number, one.criterion.key): one.shared_answer
        for one in answered
        if one.shared_answer and not one.settled
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(_("Settle the answers"), anchor=False, width="content")
        counts = {"place": sum(bool(one.settled) for one in answered), "count": len(answered)}
        st.caption(_("{place} of {count}").format(**counts), width="stretch")
        label = _("Settle those on which all reviewers agree ({count})").format(count=len(agreed))
        settling = agreed and st.button(label, type="primary")
    if settling:
        with refusals_shown():
            now.settle(agreed)
            st.rerun()
    _one_chat(scope, now, answered)


def _agreement(scope: Scope, answered: list[Answered]) -> None:
    criteria = list(dict.fromkeys(one.criterion for one in answered))
    by_criterion = [(c, Consensus.of([a for a in answered if a.criterion == c])) for c in criteria]
    by_criterion.sort(key=lambda pair: (pair[1].people.value or 0, pair[1].judge.value or 0))
    rows = [
        [Cell(text=c.short_name, hint=c.question), *_rates(found), _advice(scope, c, found)]
        for c, found in by_criterion
    ]
    if rows[1:]:
        rows.append([Cell(text=_("All criteria")), *_rates(Consensus.of(answered)), Cell()])
    columns = [
        GridColumn(text=_("Criterion"), kind="name"),
        GridColumn(text=_("Two reviewers agree"), kind="figure"),
        GridColumn(text=_("A reviewer and the judge agree"), kind="figure"),
        GridColumn(text=_("What to do"), kind="sentence"),
    ]
    show_grid("calibration_agreement", _("Calibration"), columns, rows)


def _rates(found: Consensus) -> list[Cell]:
    def cell(rate: Rate, is_low: bool) -> Cell:
        note = f"{likely_range(rate)} · {dialogs_count(rate.count)}" if rate.count else ""
        return Cell(text=formats.percent(rate.value), note=note, tone="poor" if is_low else None)

    return [cell(found.people, found.needs_rewording), cell(found.judge, found.needs_better_judge)]


def _advice(scope: Scope, criterion: Criterion, found: Consensus) -> Cell:
    if found.needs_rewording:
        text = _("People disagree, so reword the question; a better model will not help.")
        return Cell(text=text, icon="edit", screen="checklists", link=scope.parameters)
    if found.needs_better_judge:
        text = _("People agree and the judge does not, so improve the judge.")
        return Cell(text=text, icon="gavel", link={"view": "judge", "criterion": criterion.key})
    return Cell()


def _one_chat(scope: Scope, now: CalibrationRound, answered: list[Answered]) -> None:
    chats: dict[int, list[Answered]] = {}
    for one in sorted(answered, key=lambda one: (one.shared_answer is not None, not one.differs)):
        chats.setdefault(one.dialog_number, []).append(one)
    names = dialog_titles(now.viewer, chats)
    titles = {number: _title(names.get(number, ""), cells) for number, cells in chats.items()}
    unsettled = [n for n, cells in chats.items() if not all(one.settled for one in cells)]
    looks = {"label_visibility": "collapsed", "width": 480}
    with st.container(horizontal=True):
        number = url_choice(_("Chat"), "chat", titles, (unsettled or list(chats))[0], None, **looks)
        later = list(chats)[list(chats).index(number) + 1 :]
        onward = "chat", next(iter(later), None)
        st.button(_("Next chat"), disabled=not later, on_click=set_parameter, args=onward)
    # Pinned, so that settling its last answer does not take the chat away.
    set_parameter("chat", number)
    if (dialog := load_dialog(now.viewer, number)) is None:
        return
    results = next(load_results(now.viewer, scope.version, scope.judge, [number]))
    verdicts = {one.criterion.key: results[one.criterion.key].verdict for one in chats[number]}
    differing = (verdicts[one.criterion.key] for one in chats[number] if one.differs)
    quotes = [quote for verdict in differing if verdict for quote in verdict.quotes]
    answer_side = beside_chat(scope, dialog, [one.criterion for one in chats[number]], quotes)
    with answer_side, st.container(height=HEIGHT, border=False):
        for one in chats[number]:
            _question(now, one, verdicts[one.criterion.key])


def _title(name: str, cells: list[Answered]) -> str:
    differences = _("differences: {count}").format(count=sum(one.differs for one in cells))
    return f"{shortened(name, 40)} · {differences}"


def _question(now: CalibrationRound, one: Answered, verdict: Verdict | None) -> None:
    cell = one.dialog_number, one.criterion.key
    key = f"settled_{now.calibration.id}_{cell}"

    def settle(answer: Answer | None) -> None:
        if answer:
            with refusals_shown():
                now.settle({cell: answer})

    with st.container(border=True, gap="xsmall"):
        sign = ":orange[**≠**]" if one.differs else ":green[✓]"
        st.markdown(f"{sign} **{plain(one.criterion.question)}**")
        said = [*one.by_people.items(), *([(_("Judge"), one.by_judge)] if one.by_judge else [])]
        st.markdown(" · ".join(f"{plain(who)}: **{answer_name(a)}**" for who, a in said))
        if verdict and one.by_judge and one.differs:
            st.caption(plain(verdict.reason))
        st.segmented_control(
            _("The answer that counts"),
            list(Answer),
            format_func=answer_name,
            size="small",
            **renewed(key, one.settled, settle, named="default"),
        )

"""Improving the judge from people's answers: guidance, or a fit of its cut-offs."""

from dataclasses import dataclass

import streamlit as st

from core.analysis.matrix import Matrix
from core.analysis.rates import more_fixed_than_chance
from core.authoring.properties import tidy
from core.domain.connections import BUILTIN
from core.domain.local_judges import is_local
from core.judges.writer import open_writer
from core.translations import _, formats
from core.trust.answers import judged_criteria
from core.trust.badges import TrustState, agreement_words, criterion_trust
from core.trust.fitting import (
    FEWEST_OF_EACH,
    Fit,
    cutoffs_in_use,
    possible_fits,
    save_fit,
    undo_fit,
)
from core.trust.guidance import (
    MOST_ROUNDS,
    GuidanceTrial,
    LabelSplit,
    accept_guidance,
    count_guidance_try,
    split_labels,
    try_guidance,
    write_guidance,
)
from pages.parts.address import pick_one
from pages.parts.binding import renewed
from pages.parts.feedback import announce, refusals_shown
from pages.parts.judges import pick_writing_judge
from pages.parts.review.links import audit_first, pick_criterion, view_button
from pages.parts.run.offers import offer_missing
from pages.parts.scope import Scope
from pages.parts.text import plain
from pages.parts.viewer import current_viewer

_COLUMNS = (3, 2, 1.5, 1.5, 3)


@dataclass
class _Suggestion:
    split: LabelSplit
    lines: str
    tried: GuidanceTrial | None = None
    tries: int = 1


def show_better_judge(scope: Scope, matrix: Matrix) -> None:
    if scope.judge == BUILTIN or (is_local(scope.judge) and _pick_way() == "fit"):
        _show_fitting(matrix)
        return
    trusts = criterion_trust(matrix)
    warned_first = sorted(
        judged_criteria(matrix), key=lambda c: trusts[c.key].state is not TrustState.WARNING
    )
    choice_side, suggestion_side = st.columns([2, 3], gap="large")
    with choice_side:
        criterion = pick_criterion(
            warned_first, lambda c: f"{c.short_name} · {trusts[c.key].badge}"
        )
        st.markdown(f"**{plain(criterion.question)}**")
        if criterion.guidance:
            st.caption(_("Guidance"))
            st.text(criterion.guidance)
    place = f"guidance_{scope.parameters}_{scope.version.number}_{criterion.key}"
    with suggestion_side, st.container(border=True):
        if place in st.session_state:
            _decide(matrix, st.session_state[place], place)
        else:
            _offer(scope, matrix, split_labels(matrix, criterion.key), place)


def _pick_way() -> str:
    """The local judge can be both fitted and guided."""
    ways = {"fit": _("Fit it to your answers"), "guide": _("Improve the guidance")}
    return pick_one(_("Judge"), "way", ways)


def _show_fitting(matrix: Matrix) -> None:
    st.write(
        _(
            "The judge may be too strict or too lenient for your team. Fitting moves its "
            "line between yes and no to match your answers. It is instant, judges nothing again, "
            "changes the pass rates, and can be undone."
        )
    )
    fits = possible_fits(matrix)
    cutoffs = cutoffs_in_use(matrix)
    if not cutoffs and all(fit.cutoff is None for fit in fits):
        sentence = _(
            "To be fitted, a criterion needs {count} passes and {count} failures by your answers."
        )
        audit_first(sentence.format(count=FEWEST_OF_EACH))
        return
    with st.container(border=True):
        titles = (_("Criterion"), _("Your passes / failures"), _("Unfitted"), _("Fitted"))
        for column, title in zip(st.columns(_COLUMNS), titles, strict=False):
            column.markdown(f"**{title}**")
        for fit in fits:
            _row(matrix, fit, cutoffs.get(fit.criterion.key))
    st.caption(
        _(
            "The figures show how often the judge is right, with passes and failures counting "
            "equally: 50% is guessing. Each answer is scored by a fit that did not see it."
        )
    )


def _offer(scope: Scope, matrix: Matrix, split: LabelSplit, place: str) -> None:
    if matrix.outdated[:, matrix.column(split.criterion.key)].any():
        st.write(_("The results still rest on the earlier wording of this criterion."))
        offer_missing(matrix, scope.filter)
        if split.obstacle:
            return
    if split.obstacle:
        st.write(split.obstacle)
        if split.rounds < MOST_ROUNDS:
            view_button(_("Audit a few chats"), "audit")
        return
    st.write(
        _(
            "A model reads chats on which the judge disagreed with people ({count}) and writes a "
            "few lines of guidance. They are tested on other answers ({tested}), which it does "
            "not see. Nothing changes until you accept."
        ).format(count=len(split.disagreements), tested=len(split.tested.judged))
    )
    st.caption(_("Round {number} of {most}").format(number=split.rounds + 1, most=MOST_ROUNDS))
    writer = pick_writing_judge("guidance_writer", scope.judge)
    if st.button(_("Suggest guidance"), type="primary", disabled=not writer):
        with refusals_shown():
            with st.spinner(_("Reading the disagreements…")):
                lines = write_guidance(open_writer(writer), matrix, split)
            st.session_state[place] = suggestion = _Suggestion(split, lines)
            _test(matrix, suggestion)
            st.rerun()


def _test(matrix: Matrix, suggestion: _Suggestion) -> None:
    bar = st.progress(0.0, words := _("Testing the guidance…"))
    try:
        suggestion.tried = try_guidance(
            matrix,
            suggestion.split,
            suggestion.lines,
            lambda n, of: bar.progress(n / (of or 1), words),
        )
    finally:
        bar.empty()
    key = suggestion.split.criterion.key
    suggestion.tries = count_guidance_try(
        current_viewer(), matrix.version, key, suggestion.tried.lines
    )


def _decide(matrix: Matrix, suggestion: _Suggestion, place: str) -> None:
    st.text_area(
        _("Lines to add to the guidance"),
        height="content",
        **renewed(
            f"{place}_lines", suggestion.lines, lambda lines: setattr(suggestion, "lines", lines)
        ),
    )
    tried = suggestion.tried
    if tried and tried.lines != tidy(suggestion.lines):
        tried = None
    if tried:
        _before_and_after(tried, suggestion.tries)
    with st.container(horizontal=True):
        # Separate buttons: a click on Accept just after an edit must not accept untested lines.
        if tried:
            pressed = st.button(
                _("Accept as a new version"), type="primary" if tried.helps else "secondary"
            )
        else:
            pressed = st.button(_("Test these lines"), type="primary")
        st.button(_("Discard"), on_click=st.session_state.pop, args=(place, None))
    if pressed:
        with refusals_shown():
            if tried:
                version = accept_guidance(current_viewer(), tried)
                announce(_("Saved as version {number}.").format(number=version.number))
                del st.session_state[place]
            else:
                _test(matrix, suggestion)
            st.rerun()


def _before_and_after(tried: GuidanceTrial, tries: int) -> None:
    rows = [
        {" ": name, **agreement_words(agreement)}
        for name, agreement in ((_("Before"), tried.before), (_("After"), tried.after))
    ]
    st.dataframe(rows, hide_index=True)
    sentence = _(
        "Answers that were not used to write it: {count}. Put right: {fixed}. Made wrong: {broken}."
    ).format(count=tried.after.agreed.count, fixed=tried.fixed, broken=tried.broken)
    if tries > 1:
        sentence += " " + _(
            "This is try {number} on the same answers. If you accept, they stop counting for "
            "trust, and it takes a new audit to check the judge."
        ).format(number=tries)
    if tried.helps and more_fixed_than_chance(tried.fixed, tried.broken, tries):
        st.success(sentence, icon=":material/trending_up:")
    elif tried.helps:
        caution = _("A gain this small could be chance.")
        st.info(f"{caution} {sentence}", icon=":material/help:")
    else:
        caution = _("This guidance did not help.")
        if tried.misses_more:
            caution = _("With this guidance the judge misses more real failures.")
        st.warning(f"{caution} {sentence}", icon=":material/warning:")


def _row(matrix: Matrix, fit: Fit, in_use: float | None) -> None:
    name, counts, before, after, actions = st.columns(_COLUMNS, vertical_alignment="center")
    key = fit.criterion.key
    name.markdown(plain(fit.criterion.short_name))
    counts.text(f"{fit.passes} / {fit.failures}")
    before.text(formats.percent(fit.before))
    after.text(formats.percent(fit.after))
    with actions, st.container(horizontal=True, vertical_alignment="center"):
        if fit.cutoff is not None and fit.cutoff != in_use:
            st.button(
                _("Fit") if in_use is None else _("Fit again"),
                key=f"fit_{key}",
                type="primary" if (fit.after or 0) > (fit.before or 0) else "secondary",
                on_click=save_fit,
                args=(matrix, fit),
            )
        elif in_use is not None:
            st.badge(_("In use"), icon=":material/check:", color="green")
        else:
            st.caption(_("Needs {count} passes and {count} failures").format(count=FEWEST_OF_EACH))
        if in_use is not None:
            st.button(
                _("Undo"),
                key=f"unfit_{key}",
                on_click=undo_fit,
                args=(matrix, key),
            )

"""Trust in each criterion, and the checks for bias."""

import streamlit as st

from core.analysis.matrix import Matrix
from core.domain.checklists import Criterion
from core.domain.connections import BUILTIN
from core.translations import _, formats
from core.trust.answers import judged_criteria
from core.trust.audit import audit_reminder
from core.trust.badges import (
    LikelyRate,
    Trust,
    TrustState,
    agreement_words,
    criterion_trust,
    for_scale,
    range_words,
    share_words,
    skips_sentence,
)
from core.trust.bias import (
    Lean,
    length_check,
    model_family,
    same_family_warning,
    set_bot_model,
    typed_bot_model,
)
from pages.parts.binding import renewed
from pages.parts.local_judge import offer_after_audit
from pages.parts.review.links import audit_first, view_button
from pages.parts.run.offers import offer_missing
from pages.parts.scope import Scope
from pages.parts.text import plain


def show_trust(scope: Scope, matrix: Matrix) -> None:
    trusts = criterion_trust(matrix)
    rows = [(criterion, trusts[criterion.key]) for criterion in judged_criteria(matrix)]
    for criterion, trust in rows:
        if trust.state is TrustState.WARNING:
            _warn(criterion, trust)
    if any(trust.state is TrustState.WARNING for trust in trusts.values()):
        offer_after_audit(scope)
    if any(trust.waiting for trust in trusts.values()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.write(_("Some answers have no verdict on today's wording to be compared with."))
            offer_missing(matrix, scope.filter)
    elif reason := audit_reminder(matrix):
        audit_first(reason)
    _table(rows)
    st.caption(
        _(
            "Missed failures are real failures that the judge let through; false alarms are its "
            "failures that people did not confirm. The ranges narrow as you audit more chats."
        )
        + f" {for_scale()}"
    )
    _advanced(rows)
    length_side, family_side = st.columns(2, border=True)
    with length_side:
        _length(matrix)
    with family_side:
        _family(scope, matrix)


def _warn(criterion: Criterion, trust: Trust) -> None:
    assert trust.agreement
    missed = trust.agreement.missed
    words = _(
        "Do not rely on “{name}” yet: the judge agrees with people only {agreed} of the time."
    )
    if trust.misses_most:
        words = _("Do not rely on “{name}” yet: the judge misses {missed} of the real failures.")
    sentence = words.format(
        name=criterion.short_name,
        agreed=formats.percent(trust.agreement.agreed.value),
        missed=formats.percent(missed.value if missed else None),
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.warning(plain(sentence), icon=":material/warning:")
        view_button(_("Improve it"), "judge", criterion.key, type="primary")


def _table(rows: list[tuple[Criterion, Trust]]) -> None:
    st.dataframe(
        [
            {
                _("Criterion"): criterion.short_name,
                _("Trust"): f"{trust.sign} {trust.badge}",
                _("Answers"): len(trust.answers),
                **agreement_words(trust.agreement),
                **_likely(trust.likely_rate),
            }
            for criterion, trust in rows
        ],
        hide_index=True,
    )
    if any(trust.likely_rate and trust.likely_rate.dialogs for _criterion, trust in rows):
        st.caption(_("The last two columns cover only the chats that an audit could draw from."))
    if skipped := max((trust.skipped for _criterion, trust in rows), default=0):
        st.caption(skips_sentence(skipped))
    if not all(trust.from_audit for _criterion, trust in rows):
        st.caption(_("Answers from a file may not be a random sample, so they give no true rate."))


def _likely(rate: LikelyRate | None) -> dict[str, str]:
    return {
        _("The judge says"): formats.percent(rate.by_judge if rate else None),
        _("Likely true rate"): range_words(rate.true) if rate else formats.UNKNOWN,
    }


def _advanced(rows: list[tuple[Criterion, Trust]]) -> None:
    kappas = [
        {_("Criterion"): criterion.short_name, _("Cohen's kappa"): formats.number(kappa)}
        for criterion, trust in rows
        if trust.agreement and (kappa := trust.agreement.kappa) is not None
    ]
    with st.expander(_("Advanced")):
        st.caption(
            _(
                "Audit answers are weighted by their chance of being drawn. Ranges are 95% "
                "intervals: Wilson for agreement, post-stratified MOVER for the true rate. "
                "Kappa is agreement beyond chance: 0 is none and 1 is perfect."
            )
        )
        if kappas:
            st.dataframe(kappas, hide_index=True, width="content")


def _length(matrix: Matrix) -> None:
    st.header(_("Does the judge favour long replies?"), anchor=False)
    check = length_check(matrix)
    if check is None:
        st.write(_("Not checked yet: it takes people's answers on 20 chats."))
        return
    if check.lean is Lean.UNCLEAR:
        st.write(check.sentence)
    else:
        st.warning(check.sentence, icon=":material/warning:")
    names = (_("Up to {count} characters"), _("Over {count} characters"))
    st.dataframe(
        [
            {
                _("Average reply"): name.format(count=formats.number(check.boundary)),
                _("Failures passed"): share_words(errors.too_lenient),
                _("Good replies failed"): share_words(errors.too_strict),
            }
            for name, errors in zip(names, (check.short, check.long), strict=True)
        ],
        hide_index=True,
    )
    st.caption(_("Chats are judged one at a time, so their order cannot favour any version."))


def _family(scope: Scope, matrix: Matrix) -> None:
    st.header(_("Is the judge related to the bot?"), anchor=False)
    if scope.judge == BUILTIN:
        st.write(_("No: the built-in judge is not a model that writes replies."))
        return
    sources = [source.id for source in scope.sources]
    key = f"bot_model_{sources}"
    typed = st.text_input(
        _("The model behind your bot"),
        placeholder="GPT, Claude, YandexGPT…",
        **renewed(key, typed_bot_model(matrix), lambda model: set_bot_model(matrix, model)),
    )
    if warning := same_family_warning(matrix):
        st.warning(warning, icon=":material/warning:")
        view_button(_("Compare judges"), "compare")
    elif typed and model_family(typed) and model_family(scope.judge):
        st.write(_("No: they are from different families."))
    elif typed:
        st.write(_("Chatcheck does not know both models; check that their makers differ."))

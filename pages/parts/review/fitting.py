"""Fitting the built-in judge to people's answers."""

import streamlit as st

from core.store.cutoffs import current_cutoffs
from core.translations import _, formats
from core.trust.fitting import FEWEST_OF_EACH, Fit, apply_fit, propose_fits, remove_fit
from pages.parts.review.links import audit_first
from pages.parts.scope import Scope
from pages.parts.text import plain

_COLUMNS = (3, 2, 1.5, 1.5, 3)


def show_fitting(scope: Scope) -> None:
    st.write(
        _(
            "The built-in judge may be too strict or too lenient for your team. Fitting moves its "
            "line between yes and no to match your answers. It is instant, judges nothing again, "
            "changes the pass rates, and can be undone."
        )
    )
    fits = propose_fits(scope.version, scope.judge, scope.filter.source_ids)
    cutoffs = current_cutoffs(scope.version, scope.judge)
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
            _row(scope, fit, cutoffs.get(fit.criterion.key))
    st.caption(
        _(
            "The figures show how often the judge is right, with passes and failures counting "
            "equally: 50% is guessing. Each answer is scored by a fit that did not see it."
        )
    )


def _row(scope: Scope, fit: Fit, in_use: float | None) -> None:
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
                on_click=apply_fit,
                args=(scope.version, scope.judge, fit),
            )
        elif in_use is not None:
            st.badge(_("In use"), icon=":material/check:", color="green")
        else:
            st.caption(_("Needs {count} passes and {count} failures").format(count=FEWEST_OF_EACH))
        if in_use is not None:
            st.button(
                _("Undo"),
                key=f"unfit_{key}",
                on_click=remove_fit,
                args=(scope.version, scope.judge, key),
            )

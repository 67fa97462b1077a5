"""The weekly digest, on the Alerts tab of Settings. Someone who works alone does not meet it."""

from datetime import UTC, datetime, timedelta

import streamlit as st

from core.domain.monitoring import Recipient
from core.monitoring import digest
from core.team.accounts import list_accounts
from core.translations import _, formats
from pages.parts.binding import renewed
from pages.parts.text import plain
from pages.parts.viewer import current_viewer, time_zone

# A try that began longer ago than this is not still under way.
_SENDING_TAKES = timedelta(minutes=3)


def digest_switch(recipient: Recipient) -> None:
    viewer = current_viewer()
    if not list_accounts(viewer):
        return
    wanted = digest.digest_recipients(viewer)
    st.toggle(
        _("Send the weekly digest too"),
        disabled=not viewer.is_administrator,
        **renewed(
            f"digest_{recipient.id}",
            recipient.id in wanted,
            lambda is_on: digest.set_digest(current_viewer(), recipient, is_on),
        ),
    )
    if (tried := wanted.get(recipient.id)) and datetime.now(UTC) - tried > _SENDING_TAKES:
        sentence = _("The digest could not be sent ({when}); it will be tried again.")
        st.warning(sentence.format(when=formats.moment(tried, time_zone())))


def digest_preview() -> None:
    if not list_accounts(current_viewer()):
        return
    st.header(_("Weekly digest"))
    when = formats.moment(digest.next_digest_at(datetime.now(UTC)), time_zone())
    sentence = _(
        "Last week's figures, findings and what is waiting, with links and no chat text. "
        "Switch it on for any recipient; the next one is due on {when}."
    )
    st.caption(plain(sentence.format(when=when)))
    may_send = current_viewer().is_administrator
    if st.button(_("Preview the digest"), icon=":material/visibility:", disabled=not may_send):
        st.dialog(_("Weekly digest"), width="medium")(_show_digest)()


def _show_digest() -> None:
    title, body = digest.weekly_digest(current_viewer(), datetime.now(UTC))
    st.markdown(f"**{plain(title)}**")
    st.text(body)

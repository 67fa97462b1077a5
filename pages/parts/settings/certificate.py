"""How to trust the certificate that the app made. Nothing shows with any other set-up."""

import streamlit as st

from core.server.announcement import trust_advice, trust_steps
from core.server.https.encryption import made_certificate
from core.translations import _
from pages.parts.text import plain


def certificate_section() -> None:
    if (made := made_certificate()) is None:
        return
    st.subheader(_("Stop the browser's warning"), anchor=False)
    st.markdown(trust_advice())
    st.download_button(
        _("Download the certificate"),
        made.pem,
        made.file.name,
        "application/octet-stream",
        icon=":material/download:",
        on_click="ignore",
    )
    steps = trust_steps()
    for tab, text in zip(st.tabs(list(steps)), steps.values(), strict=True):
        tab.markdown(text)
    with st.expander(_("Check that the file is genuine")):
        st.markdown(
            _(
                "The fingerprint that you see on opening the file must be one of those that "
                "Chatcheck printed on the server:"
            )
        )
        st.code("\n".join(made.fingerprints), None, wrap_lines=True)
        st.caption(plain(_("It is good for: {names}").format(names=", ".join(made.names()))))

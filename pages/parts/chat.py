"""A dialog as chat bubbles, with quotes highlighted."""

from collections.abc import Sequence
from datetime import tzinfo
from html import escape

import streamlit as st

from core.domain.dialogs import Dialog, Message, Role
from core.domain.fields import TIME_FIELDS, WRITERS, all_fields
from core.domain.verdicts import Quote
from core.feeds.helpdesks.reading import EARLIER_PARTS_WITHHELD
from core.translations import _, formats
from core.translations.figures import field_number
from core.translations.vocabulary import field_name, field_value, role_name
from pages.parts.text import plain, shortened
from pages.parts.viewer import time_zone

_MARK = "background:#ffe08a;color:#1d2a30"
_BUBBLES = {
    Role.CUSTOMER: "background:light-dark(#f0f2f4, #242e33);margin-right:auto",
    Role.BOT: "background:light-dark(#e3f1f2, #16373b);margin-left:auto",
    Role.AGENT: "background:light-dark(#e9eafb, #282b4d);margin-left:auto",
    Role.SYSTEM: "border:1px dashed #87959b;margin-inline:auto;font-size:0.9em",
}
_SCROLL_TO_QUOTE = """function (box) {
    const chat = document.querySelector(box), quote = chat?.querySelector("mark");
    const top = quote && quote.getBoundingClientRect().top - chat.getBoundingClientRect().top;
    chat?.scrollTo({top: quote ? chat.scrollTop + top - chat.clientHeight / 3 : 0});
}"""


def show_chat(messages: Sequence[Message], quotes: Sequence[Quote] = ()) -> None:
    zone = time_zone()
    bubbles = (
        _bubble(message, [quote for quote in quotes if quote.message == position], zone)
        for position, message in enumerate(messages)
    )
    # With the focus on it, the arrow keys scroll a long chat.
    st.html(f'<div role="group" aria-label="{_("Chat")}" tabindex="0">{"".join(bubbles)}</div>')


def scroll_to_quote(box_key: str, dialog_number: int, quotes: Sequence[Quote]) -> None:
    # The numbers make the script differ between results, so that it runs for each.
    result = [dialog_number, *((quote.message, quote.start) for quote in quotes)]
    script = f'/* {result} */ setTimeout({_SCROLL_TO_QUOTE}, 100, ".st-key-{box_key}")'
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def show_details(dialog: Dialog) -> None:
    """The dialog's fields, ticket link, context and expected answer."""
    fields = [(name, value) for name, value in all_fields(dialog).items() if name != WRITERS]
    parts = (f"{field_name(name)}: {_shown(name, value)}" for name, value in fields)
    st.caption(plain(" · ".join(parts)))
    if dialog.link and dialog.link.lower().startswith(("https://", "http://")):
        st.link_button(_("Open the ticket"), dialog.link, icon=":material/open_in_new:")
    for title, text in [
        (_("Context"), dialog.context),
        (_("Expected answer"), dialog.expected_answer),
    ]:
        if text:
            st.expander(title).text(text)


def opening_words(dialog: Dialog, longest: int = 140) -> str:
    asked = (message for message in dialog.messages if message.role is Role.CUSTOMER)
    return shortened(next(asked, dialog.messages[0]).text, longest)


def _shown(field: str, value: str) -> str:
    if field in TIME_FIELDS:
        return field_number(field, float(value))
    return shortened(field_value(field, value))


def _bubble(message: Message, quotes: list[Quote], zone: tzinfo) -> str:
    time = message.time
    when = time and formats.moment(time if time.tzinfo else time.replace(tzinfo=zone), zone)
    if message.text == EARLIER_PARTS_WITHHELD and not quotes:
        message = message.model_copy(update={"text": _(message.text)})
    byline = " · ".join(part for part in (role_name(message.role), message.author, when) if part)
    return (
        '<div style="width:fit-content;max-width:86%;padding:0.4rem 0.75rem;margin-bottom:0.5rem;'
        f'border-radius:10px;overflow-wrap:anywhere;{_BUBBLES[message.role]}">'
        f'<div style="font-size:0.8rem;color:light-dark(#55646b, #a9b7bd)">{escape(byline)}</div>'
        f'<div style="white-space:pre-wrap">{_highlighted(message.text, quotes)}</div></div>'
    )


def _highlighted(text: str, quotes: list[Quote]) -> str:
    pieces, done = [], 0
    for quote in sorted(quotes, key=lambda quote: quote.start):
        start = max(quote.start, done)
        if quote.end > start:
            marked = f'<mark style="{_MARK}">{escape(text[start : quote.end])}</mark>'
            pieces += [escape(text[done:start]), marked]
            done = quote.end
    return "".join([*pieces, escape(text[done:])])

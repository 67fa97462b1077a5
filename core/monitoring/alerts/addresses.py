"""Apprise addresses, built from what each service gives its users."""

import re
from email.utils import getaddresses
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from core.domain.base import RefusedError
from core.feeds.addresses import site_address
from core.translations import _


def slack_address(webhook: str) -> str:
    if not re.match(r"https://hooks\.slack(-gov)?\.com/", webhook.strip()):
        raise RefusedError(
            _("Paste Slack's incoming webhook address; it begins with https://hooks.slack.com/.")
        )
    return webhook.strip()


def telegram_address(bot_token: str, chat: str) -> str:
    token = re.fullmatch(r"(?:bot)?(\d+:[\w-]+)", bot_token.strip())
    if token is None:
        raise RefusedError(_("Paste the bot's token from BotFather; it looks like 123456:ABC-def."))
    target = re.fullmatch(r"(?:(?:https?://)?t\.me/|@)?(-?\d+|[a-z]\w+)", chat.strip(), re.I)
    if target is None:
        raise RefusedError(_("Give the chat's number, such as -1001234567890, or its @name."))
    return f"tgram://{token[1]}/{target[1]}"


def email_address(*, to: str, server: str, port: int, sender: str, user: str, password: str) -> str:
    """A password is only ever sent encrypted; a relay that asks for none may be plain."""
    people = [a for _name, a in getaddresses([to.replace(";", ",").strip(" ,")]) if a]
    if not people or not all(
        re.fullmatch(r"[^@\s]+@[^@\s]+", a) for a in [*people, sender.strip()]
    ):
        raise RefusedError(_("Write each e-mail address like anna@example.com."))
    if not re.fullmatch(r"[\w.-]+", server.strip()):
        raise RefusedError(_("Write the mail server like smtp.example.com, with no port."))
    # Apprise decodes a password twice.
    login = {"user": user.strip() or sender.strip(), "pass": quote(password)} if password else {}
    mode = "ssl" if port == 465 else "starttls" if password or port == 587 else "insecure"
    query = {"smtp": server.strip(), "from": sender.strip(), "to": ",".join(people), "mode": mode}
    options = urlencode(query | login | {"format": "text"}, quote_via=quote)
    return f"{'mailto' if mode == 'insecure' else 'mailtos'}://{server.strip()}:{port}?{options}"


def webhook_address(typed: str) -> str:
    """The receiver gets JSON with `title`, `message` and `type`."""
    site, _mark, query = typed.strip().partition("?")
    parts = urlsplit(site_address(site) + ("/" if site.endswith("/") else ""))
    # Apprise takes a parameter as an option of its own unless its name begins with a dash.
    kept = urlencode([(f"-{name}", value) for name, value in parse_qsl(query)], quote_via=quote)
    return parts._replace(scheme=parts.scheme.replace("http", "json"), query=kept).geturl()

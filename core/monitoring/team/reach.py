"""Whether the app serves this machine alone, and telling its starter where to find it."""

import socket
import sys
import threading
import webbrowser
from ipaddress import IPv6Address, ip_address

from core.settings.environment import environment
from core.store.accounts import list_accounts
from core.translations import _, using_language

_EVERY_INTERFACE = (None, "", "0.0.0.0", "::")


def is_loopback(host: str | None) -> bool:
    """By its spelling alone: a name that merely resolves to this machine may be anyone's."""
    name = (host or "").lower().rstrip(".")
    try:
        address = ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return ((isinstance(address, IPv6Address) and address.ipv4_mapped) or address).is_loopback


def serves_team(address: str | None) -> bool:
    """`address` is the one that the app listens on."""
    return environment().sign_in or not is_loopback(address)


def announce_address(address: str | None, port: int, *, secure: bool, on_desktop: bool) -> None:
    host = socket.gethostname() if address in _EVERY_INTERFACE else str(address)
    url = f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
    with using_language("ru" if environment().language == "ru" else "en"):
        lines = [_("Chatcheck is at {url}. Press Ctrl+C to stop it.").format(url=url)]
        if serves_team(address):
            lines.append(_("Everyone must sign in.") if list_accounts() else no_accounts_advice())
    print(*lines, sep="\n", file=sys.stderr, flush=True)
    if on_desktop and not serves_team(address):
        # Some browsers keep the call waiting until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def no_accounts_advice() -> str:
    return _("Nobody can sign in yet. On the server, run: chatcheck account add NAME")

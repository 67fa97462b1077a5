"""Whether the app serves this machine alone."""

from ipaddress import IPv6Address, ip_address

from core.settings.environment import environment
from core.translations import _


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


def no_accounts_advice() -> str:
    return _("Nobody can sign in yet. On the server, run: chatcheck account add NAME")

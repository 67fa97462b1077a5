"""The address of a site, from the ways in which people type or paste one."""

from core.domain.base import RefusedError
from core.judges.addresses import checked_address
from core.translations import _


def site_address(typed: str) -> str:
    try:
        return checked_address(typed)
    except RefusedError:
        raise RefusedError(
            _("Write the address like https://example.com, with no password and no “?” part.")
        ) from None

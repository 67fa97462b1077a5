"""The address of a site, from the ways in which people type or paste one."""

import re
from urllib.parse import urlsplit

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


def langfuse_address(typed: str) -> str:
    """People paste it from the browser, with the page of their project still on the end."""
    parts = urlsplit(site_address(typed.partition("?")[0]))
    return parts._replace(path=re.sub(r"/(project|api/public)(/.*)?$", "", parts.path)).geturl()

"""The forms in which names, e-mail addresses and passwords are kept and compared."""

import re
import secrets
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from core.domain.base import RefusedError
from core.domain.phrases import searchable
from core.translations import _

SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 200
password_hasher = PasswordHasher()


def folded_name(name: str) -> str:
    # PostgreSQL takes no NUL, not even in a query.
    return searchable(" ".join(_as_typed(name).replace("\0", "\ufffd").split()))


def folded_email(email: str) -> str:
    # In Latin letters only: the Kelvin sign's small form is a plain “k”.
    return re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), email.strip())


def new_password() -> str:
    """About 79 bits, in characters that cannot be mistaken for one another."""
    alphabet = "abcdefghjkmnpqrstuvwxyz23456789"
    return "-".join("".join(secrets.choice(alphabet) for _n in range(4)) for _group in range(4))


def hash_password(password: str, name: str) -> str:
    password = _as_typed(password)
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise RefusedError(
            _("A password needs {shortest} to {longest} characters; choose another.").format(
                shortest=SHORTEST_PASSWORD, longest=LONGEST_PASSWORD
            )
        )
    if len(set(password)) < 5 or password.isdigit() or folded_name(password) == folded_name(name):
        raise RefusedError(_("That password is too easy to guess; try a few unrelated words."))
    return password_hasher.hash(password)


def matches(password: str, password_hash: str | None) -> bool:
    if password_hash is None:
        # As slow as a real check, so that the delay does not tell which names exist.
        password_hasher.hash(_as_typed(password))
        return False
    try:
        return password_hasher.verify(password_hash, _as_typed(password))
    except (VerificationError, InvalidHashError):
        return False


def _as_typed(text: str) -> str:
    """Keyboards compose “й” in two ways, and pasting brings spaces along."""
    return unicodedata.normalize("NFKC", text).strip()

"""The limit on guessing passwords. The counts are stored, so a restart does not clear them."""

import hmac
import secrets
from datetime import timedelta
from typing import Any

from sqlmodel import Session, col, delete, select

from core.domain.base import fingerprint
from core.settings.secrets import read_secret, save_secret
from core.store.credentials import folded_name
from core.store.database import exclude_writers, writing
from core.store.tables import now
from core.store.tables.accounts import AccountRow, WrongPasswordRow

WINDOW = timedelta(minutes=15)
# The tightest limit is on a name from one address, so a stranger cannot easily lock its owner out.
FOR_NAME_FROM_ADDRESS = 5
FROM_ADDRESS = 30
FOR_NAME = 100
MOST_KEPT_FOR_UNKNOWN_NAMES = 10_000

_NAME_KEY = "sign_in_name_key"


def begin_attempt(name: str, address: str) -> float:
    """Zero if the attempt may go ahead, or else the seconds until one may.

    It counts as wrong from the start, so that a burst of attempts cannot slip past the limit.
    """
    with writing() as session:
        exclude_writers(session, WrongPasswordRow)
        moment = now()
        session.exec(delete(WrongPasswordRow).where(col(WrongPasswordRow.at) <= moment - WINDOW))
        who = _who(session, name)
        place: dict[str, Any] = {"address_digest": fingerprint(address)}
        limits = [(who | place, FOR_NAME_FROM_ADDRESS), (place, FROM_ADDRESS), (who, FOR_NAME)]
        newest_first = select(WrongPasswordRow.at).order_by(col(WrongPasswordRow.at).desc())
        spent_since = [
            since
            for same, limit in limits
            for since in session.exec(newest_first.filter_by(**same).offset(limit - 1).limit(1))
        ]
        if spent_since:
            return (max(spent_since) + WINDOW - moment).total_seconds()
        session.add(attempt := WrongPasswordRow(**who, **place, at=moment))
        session.flush()
        # An account's own rows are few, and no flood of other names may push them out.
        session.exec(
            delete(WrongPasswordRow).where(
                col(WrongPasswordRow.account_id).is_(None),
                col(WrongPasswordRow.id) <= attempt.id - MOST_KEPT_FOR_UNKNOWN_NAMES,
            )
        )
    return 0


def forgive_attempts(name: str, address: str) -> None:
    """Takes back the attempt that succeeded, and the owner's own slips before it."""
    with writing() as session:
        who = _who(session, name)
        session.exec(delete(WrongPasswordRow).filter_by(**who, address_digest=fingerprint(address)))


def _who(session: Session, name: str) -> dict[str, Any]:
    """An unknown name is limited too, or the limit would tell which names exist."""
    name = folded_name(name)
    if account_id := session.exec(select(AccountRow.id).filter_by(folded_name=name)).first():
        return {"account_id": account_id}
    # It may be a password typed into the wrong box, so the key to it stays out of the database.
    if (key := read_secret(_NAME_KEY)) is None:
        save_secret(_NAME_KEY, key := secrets.token_hex())
    return {"name_digest": hmac.new(key.encode(), name.encode(), "sha256").hexdigest()}

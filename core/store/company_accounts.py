"""Which account belongs to someone whom the company's provider has signed in."""

from datetime import timedelta

from sqlmodel import select

from core.domain.base import RefusedError, fingerprint
from core.settings.identity_provider import IdentityProvider
from core.store.credentials import folded_email
from core.store.database import exclude_writers, writing
from core.store.sign_ins import begin_sign_in
from core.store.tables.accounts import AccountRow
from core.translations import _

# Short, since Chatcheck does not hear when the company closes an account.
SIGN_IN_LASTS = timedelta(hours=12)


def sign_in(provider: IdentityProvider, subject: str, verified_email: str | None) -> str:
    """The session token. An address finds the account once; after that, only the subject does."""
    # Entra gives a person another subject in each registered app.
    known_to = fingerprint(provider.issuer, provider.client_id)
    identity = {"provider": known_to, "subject": fingerprint(subject)}
    with writing() as session:
        exclude_writers(session, AccountRow)
        row = session.exec(select(AccountRow).filter_by(**identity)).first()
        if row is None:
            if verified_email is None:
                raise RefusedError(
                    _(
                        "The company's sign-in has not confirmed your e-mail address, so "
                        "Chatcheck cannot tell who you are. Ask your IT team."
                    )
                )
            email = folded_email(verified_email)
            row = session.exec(select(AccountRow).filter_by(email=email)).first()
            if row is None:
                sentence = _("{email} has not been invited. Ask your administrator.")
                raise RefusedError(sentence.format(email=email))
            if row.provider == known_to:
                sentence = _(
                    "{email} was first used here by another company account. Ask your "
                    "administrator to enter the address again."
                )
                raise RefusedError(sentence.format(email=email))
            row.sqlmodel_update(identity)
        return begin_sign_in(session, row, SIGN_IN_LASTS)

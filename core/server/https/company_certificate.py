"""A certificate that the company supplies, checked before anyone relies on it."""

import logging
import ssl
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

from cryptography import x509

from core.domain.base import RefusedError
from core.translations import _, formats

_log = logging.getLogger(__name__)


class CompanyCertificate:
    """`key` may be left out when the certificate's file holds it too."""

    def __init__(self, certificate: Path, key: Path | None) -> None:
        self._files = (certificate.expanduser(), (key or certificate).expanduser())
        self._contents = self._read()
        self._context = self._load()

    def context(self, local_address: str) -> ssl.SSLContext:
        """Files that were renewed meanwhile are taken up, once they make a good pair."""
        try:
            if (contents := self._read()) != self._contents:
                self._contents = contents
                self._context = self._load()
        except RefusedError as refusal:
            _log.warning("%s", refusal)
        return self._context

    def names(self) -> list[str]:
        """Those that a browser can open, which a wildcard is not."""
        return [
            str(name.value)
            for extension in self._parsed().extensions
            if isinstance(extension.value, x509.SubjectAlternativeName)
            for name in extension.value
            if isinstance(name, x509.DNSName | x509.IPAddress) and "*" not in str(name.value)
        ]

    def _read(self) -> list[bytes]:
        try:
            return [path.read_bytes() for path in self._files]
        except OSError as error:
            sentence = _("{name} cannot be opened; check its path.")
            raise RefusedError(sentence.format(name=error.filename)) from error

    def _parsed(self) -> x509.Certificate:
        try:
            return x509.load_pem_x509_certificates(self._contents[0])[0]
        except ValueError:
            self._refuse(_("{certificate} is not a certificate in PEM format; ask for one."))

    def _load(self) -> ssl.SSLContext:
        parsed, now = self._parsed(), datetime.now(UTC)
        if parsed.not_valid_after_utc < now:
            sentence = _("The certificate {certificate} expired on {day}; ask for a new one.")
            self._refuse(sentence, day=formats.day(parsed.not_valid_after_utc))
        if parsed.not_valid_before_utc > now:
            sentence = _("The certificate {certificate} is not valid until {day}; check the clock.")
            self._refuse(sentence, day=formats.day(parsed.not_valid_before_utc))
        if b"PRIVATE KEY-----" not in self._contents[1]:
            self._refuse(
                _("{key} holds no private key in PEM format; give one with --certificate-key.")
            )
        if b"ENCRYPTED" in self._contents[1]:
            self._refuse(_("The key {key} is protected by a password; ask for a copy without one."))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            # With no password at all, OpenSSL might stop to ask for one.
            context.load_cert_chain(*self._files, password="")
        except ssl.SSLError as error:
            if str(error.reason).endswith(("TOO_SMALL", "TOO_WEAK")):
                self._refuse(_("The certificate {certificate} is too weak; ask for a new one."))
            self._refuse(
                _("The key {key} does not fit the certificate {certificate}; check both files.")
            )
        return context

    def _refuse(self, sentence: str, **values: str) -> NoReturn:
        certificate, key = self._files
        raise RefusedError(sentence.format(certificate=certificate, key=key, **values))

"""Certificates such as a company, or a thief of the app's key, would make."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from core.server.addresses import parse_host

PEM = serialization.Encoding.PEM


def write_pair(folder, host="localhost", *, days=(-1, 30), password=None, signed_by=None):
    """The paths of a certificate and its key. `signed_by` is the app's folder of keys."""
    key = signer = ec.generate_private_key(ec.SECP256R1())
    subject = issuer = x509.Name.from_rfc4514_string("CN=Example")
    if signed_by:
        signer = serialization.load_pem_private_key(
            (signed_by / "authority.key").read_bytes(), None
        )
        issuer = x509.load_pem_x509_certificate((signed_by / "chatcheck.crt").read_bytes()).subject
    start, end = (datetime.now(UTC) + timedelta(days=day) for day in days)
    parsed = parse_host(host)
    name = x509.DNSName(parsed) if isinstance(parsed, str) else x509.IPAddress(parsed)
    certificate = (
        x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), start, end
        )
        .add_extension(x509.SubjectAlternativeName([name]), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False
        )
        .sign(signer, hashes.SHA256())
    )
    lock = serialization.NoEncryption()
    if password:
        lock = serialization.BestAvailableEncryption(password)
    folder.mkdir(exist_ok=True)
    (folder / "site.crt").write_bytes(certificate.public_bytes(PEM))
    (folder / "site.key").write_bytes(
        key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock)
    )
    return folder / "site.crt", folder / "site.key"

"""A loopback proxy like a company's: it wants a password, and opens HTTPS as its own authority."""

import select
import socket
import ssl
from base64 import b64encode
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.certificates import PEM, write_pair
from tests.support.loopback import LoopbackServer

HOST = "service.company.test"
_LOGIN = "anna:secret"


class Proxy(LoopbackServer):
    """Only it knows `HOST`, which it takes to be the loopback server at `behind`."""

    def __init__(self, folder):
        super().__init__(_Handler)
        self.address = f"http://{_LOGIN}@127.0.0.1:{self.server_port}"
        self.authority = _write_authority(folder)
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(*write_pair(folder, HOST, signed_by=folder))
        self.behind = None


class _Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        is_known = (
            self.headers["Proxy-Authorization"] == f"Basic {b64encode(_LOGIN.encode()).decode()}"
        )
        if not is_known or self.path != f"{HOST}:443":
            self.send_error(403 if is_known else 407)
            return
        self.send_response(200)
        self.end_headers()
        with (
            suppress(OSError),
            self.server.context.wrap_socket(self.connection, server_side=True) as near,
            socket.create_connection(("127.0.0.1", urlsplit(self.server.behind).port)) as far,
        ):
            while data := (ready := select.select([near, far], [], [])[0][0]).recv(2**16):
                (far if ready is near else near).sendall(data)

    def log_message(self, *parts):
        pass


def _write_authority(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Company")
    day = datetime.now(UTC) - timedelta(hours=1), datetime.now(UTC) + timedelta(days=1)
    signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, *day)
        .add_extension(x509.BasicConstraints(True, None), critical=True)
        .add_extension(signs_certificates, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
    )
    unlocked = PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "authority.key").write_bytes(key.private_bytes(*unlocked))
    (folder / "chatcheck.crt").write_bytes(certificate.public_bytes(PEM))
    return folder / "chatcheck.crt"

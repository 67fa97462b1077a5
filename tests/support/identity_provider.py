"""A loopback OpenID provider, written from OpenID Connect Core and RFC 7636.

It signs by hand, so that it shares no code with the library that checks its tokens.
"""

import hashlib
import json
import secrets
import time
from base64 import b64encode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode

from cryptography.hazmat.primitives.asymmetric import padding, rsa
from cryptography.hazmat.primitives.hashes import SHA256

from tests.support.loopback import LoopbackServer

CLIENT_ID, CLIENT_SECRET = "chatcheck", "loopback-secret"


def new_key():
    return rsa.generate_private_key(65537, 2048)


def _encoded(data):
    return urlsafe_b64encode(data).rstrip(b"=").decode()


class IdentityProvider(LoopbackServer):
    """Signs in whoever `claims` describe, at once. A code works again, as at a careless one."""

    def __init__(self):
        super().__init__(_Handler)
        # To a browser it is another site than the app at 127.0.0.1.
        self.issuer = f"http://localhost:{self.server_port}"
        self.key = self.signer = new_key()
        self.claims, self.codes, self.replies = {}, {}, []
        self.is_down = False
        self.environment = {
            "CHATCHECK_OIDC_ISSUER": self.issuer,
            "CHATCHECK_OIDC_CLIENT_ID": CLIENT_ID,
            "CHATCHECK_OIDC_CLIENT_SECRET": CLIENT_SECRET,
        }

    def be(self, subject, email, **claims):
        self.claims = {"sub": subject, "email": email, "email_verified": True, **claims}

    def id_token(self, asked):
        now = int(time.time())
        usual = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 300}
        claims = usual | {"nonce": asked["nonce"]} | self.claims
        parts = {"alg": "RS256", "kid": "1"}, {k: v for k, v in claims.items() if v is not None}
        signed = ".".join(_encoded(json.dumps(part).encode()) for part in parts)
        signature = self.signer.sign(signed.encode(), padding.PKCS1v15(), SHA256())
        return f"{signed}.{_encoded(signature)}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, (path, _, query) = self.server, self.path.partition("?")
        if server.is_down:
            self._answer(503)
        elif path == "/.well-known/openid-configuration":
            names = ("authorization_endpoint", "token_endpoint", "jwks_uri")
            addresses = {name: f"{server.issuer}/{name}" for name in names}
            self._answer(200, issuer=server.issuer, **addresses)
        elif path == "/jwks_uri":
            modulus = _encoded(server.key.public_key().public_numbers().n.to_bytes(256))
            self._answer(200, keys=[{"kty": "RSA", "kid": "1", "e": "AQAB", "n": modulus}])
        elif path == "/authorization_endpoint":
            asked, code = dict(parse_qsl(query)), secrets.token_hex()
            server.codes[code] = asked, server.id_token(asked)
            reply = urlencode({"code": code, "state": asked["state"]})
            server.replies.append(f"{asked['redirect_uri']}?{reply}")
            self._answer(302, location=server.replies[-1])
        else:
            self._answer(404)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, id_token = self.server.codes[form["code"]]
        client = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        proof = _encoded(hashlib.sha256(form["code_verifier"].encode()).digest())
        if self.headers["Authorization"] != f"Basic {client}":
            self._answer(401, error="invalid_client")
        elif (proof, form["redirect_uri"]) != (asked["code_challenge"], asked["redirect_uri"]):
            self._answer(400, error="invalid_grant")
        else:
            self._answer(200, access_token="unused", token_type="Bearer", id_token=id_token)

    def _answer(self, status, location=None, **body):
        self.send_response(status)
        self.send_header(
            *(("Location", location) if location else ("Content-Type", "application/json"))
        )
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *parts):
        pass

"""What is served over https, and its certificate. Browsers give a camera to no other page."""

import datetime
import ssl
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from werkzeug.utils import redirect
from werkzeug.wrappers import Request

# The rest stays on plain http, where no phone gets a warning.
_PATHS = ("/pages/", "/api/camera/", "/api/join", "/api/page")
# Apple's devices take no longer one. After that, the phone's one warning only gives another reason.
_VALID_DAYS = 820


def camera_only(app: WSGIApplication, plain_port: int) -> WSGIApplication:
    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        if request.path.startswith(_PATHS):
            # The cookie is named for the port. So a phone that joins here has joined the other pages too.
            return app({**environ, "SERVER_PORT": str(plain_port)}, start_response)
        name = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
        return redirect(f"http://{name}:{plain_port}/")(environ, start_response)

    return serve


def keep_certificate(pem: Path) -> None:
    """Makes one only if the file holds none, so that a phone which has accepted it is not warned anew."""
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(pem)
    except OSError:
        pem.touch(mode=0o600)
        pem.write_bytes(_self_signed())


def _self_signed() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Table Companion")])
    since = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=1)
    until = since + datetime.timedelta(days=_VALID_DAYS)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), since, until)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("table-companion.local")]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, unlocked = serialization.Encoding.PEM, serialization.NoEncryption()
    return key.private_bytes(pem, serialization.PrivateFormat.PKCS8, unlocked) + certificate.public_bytes(pem)

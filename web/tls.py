"""Serves the camera page over https, since browsers give a camera to no other page. Waitress has no TLS."""

import datetime
import logging
import socket
import ssl
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from werkzeug.utils import redirect
from werkzeug.wrappers import Request

from web.limits import FRAME_BYTES

# The rest stays on plain http, where no phone gets a warning and event streams have their threads.
_PATHS = ("/pages/", "/api/camera/", "/api/join", "/api/page")
_THREADS = 12
_TIMEOUT_S = 5
# Apple's devices take no longer one. After that, the phone's one warning only gives another reason.
_VALID_DAYS = 820


class _Adapter(BuiltinSSLAdapter):
    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        """Cheroot would shake hands on its accepting thread, where one silent phone holds up all."""
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https"}


class _Server(wsgi.Server):
    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        """Every browser breaks off its first handshake, to show the warning."""
        logging.getLogger(__name__).debug(msg, exc_info=traceback)


def serve_tls(
    app: WSGIApplication, host: str, ports: Iterable[int], plain_port: int, pem: Path
) -> tuple[int, Callable[[], None]]:
    """Listens on the first of the ports that is free. Returns it, and the way to stop. Raises OSError."""

    def camera_only(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = Request(environ)
        if request.path.startswith(_PATHS):
            return app(environ, start_response)
        name = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
        return redirect(f"http://{name}:{plain_port}/")(environ, start_response)

    adapter = _adapter(pem)
    for port in ports:
        server: Any = _Server((host, port), camera_only, _THREADS, "companion", timeout=_TIMEOUT_S)
        server.ssl_adapter, server.shutdown_timeout = adapter, 1
        server.max_request_header_size, server.max_request_body_size = 32 * 1024, 2 * FRAME_BYTES
        try:
            server.prepare()
        except OSError:
            continue
        threading.Thread(target=server.serve, name="tls", daemon=True).start()
        return server.bind_addr[1], server.stop
    raise OSError("no port is free")


def _adapter(pem: Path) -> _Adapter:
    """The certificate is kept, so that a phone which has accepted it is not warned again."""
    try:
        return _Adapter(str(pem), str(pem))
    except OSError:
        pem.touch(mode=0o600)
        pem.write_bytes(_self_signed())
        return _Adapter(str(pem), str(pem))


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

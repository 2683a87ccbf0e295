"""Serves the pages with uvicorn, over http and, for a camera phone, over https."""

import asyncio
import errno
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, cast
from wsgiref.types import WSGIApplication

import h11
import uvicorn
from a2wsgi import WSGIMiddleware
from uvicorn.protocols.http.h11_impl import H11Protocol

from web.app import create_app
from web.limits import CONNECTIONS, CONNECTIONS_PER_ADDRESS, HEADER_BYTES, SILENT_S
from web.service import Service

_STOP_S = 2
# From 80 to 443, and from 8080 to 8443.
_TLS_ABOVE = 363


class CannotListen(OSError):
    def __init__(self, reason: str, *, busy: bool) -> None:
        super().__init__(reason)
        self.reason = reason
        self.busy = busy
        """Another program has that port."""


class Server:
    """The HTTP server. It takes the port at once (0 for any free one), and serves from `start` on."""

    def __init__(
        self,
        service: Service,
        host: str,
        port: int,
        *,
        address: Callable[[], str] | None = None,
        host_names: Iterable[str] = (),
    ) -> None:
        self.app = create_app(service, address=address, host_names=(host, *host_names))
        self.app.extensions["site"].open_tls = self._open_tls
        self._host, self._camera = host, service.camera
        self._plain = _Port(self.app, _listen(host, port))
        self.port = self._plain.number
        self._secure: _Port | None = None
        self._opening_tls = threading.Lock()

    def start(self) -> None:
        self._plain.start()
        if self._camera.awaits_phone:
            # The phone is told why when it asks for its link.
            with suppress(OSError):
                self._open_tls()

    def close(self) -> None:
        self.app.extensions["site"].streams.close()
        self._plain.close()
        if self._secure is not None:
            self._secure.close()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _open_tls(self) -> int:
        from web.tls import camera_only, keep_certificate  # Most tables never need it.

        with self._opening_tls:
            if self._secure is None:
                keep_certificate(self._camera.certificate_file)
                usual = self.port + _TLS_ABOVE if self.port + _TLS_ABOVE <= 65535 else self.port - _TLS_ABOVE
                try:
                    listener = _listen(self._host, usual)
                except CannotListen:
                    listener = _listen(self._host, 0)
                self._secure = _Port(
                    camera_only(self.app, self.port), listener, self._camera.certificate_file
                )
                self._secure.start()
            return self._secure.number


class _Port:
    """One listening socket, served from a thread of its own. With a certificate, it speaks https."""

    def __init__(
        self, app: WSGIApplication, listener: socket.socket, certificate: Path | None = None
    ) -> None:
        self.number: int = listener.getsockname()[1]
        self._listener = listener
        config = uvicorn.Config(
            # Threads start as they are needed. With one for each connection, no request waits for another.
            WSGIMiddleware(cast(Any, app), workers=CONNECTIONS),
            http=_Connection,
            # Windows' own loop stops listening for good when a caller hangs up while it is being accepted.
            loop="asyncio:SelectorEventLoop",
            ws="none",
            lifespan="off",
            ssl_certfile=certificate,
            h11_max_incomplete_event_size=HEADER_BYTES,
            timeout_keep_alive=SILENT_S,
            timeout_graceful_shutdown=_STOP_S,
            proxy_headers=False,
            server_header=False,
            access_log=False,
            log_config=None,
            log_level="error",
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._uvicorn.should_exit = True
        if self._thread.is_alive():
            self._thread.join(2 * _STOP_S)
        self._listener.close()


class _Connection(H11Protocol):
    """Holds the two limits that uvicorn has no setting for: connections, and silence within a request."""

    _silence: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # For a request's `scope["state"]`, by which an event stream learns that its phone has left.
        self.app_state = {"gone": transport.is_closing}
        addresses = [other.client and other.client[0] for other in cast(set[Self], self.connections)]
        if (
            len(addresses) > CONNECTIONS
            or addresses.count(self.client and self.client[0]) > CONNECTIONS_PER_ADDRESS
        ):
            transport.abort()
        self._heard()

    def data_received(self, data: bytes) -> None:
        self._heard()
        super().data_received(data)

    def shutdown(self) -> None:
        self._drop_if_awaited()
        super().shutdown()

    def _heard(self) -> None:
        if self._silence is not None:
            self._silence.cancel()
        self._silence = self.loop.call_later(SILENT_S, self._drop_if_awaited)

    def _drop_if_awaited(self) -> None:
        if self.conn.their_state in (h11.IDLE, h11.SEND_BODY):
            self.transport.abort()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise CannotListen(reason, busy=error.errno == errno.EADDRINUSE) from error
    except (OverflowError, TypeError, UnicodeError) as error:
        raise CannotListen(str(error), busy=False) from error
    # Without it, an answer's body waits 40 ms for the phone to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

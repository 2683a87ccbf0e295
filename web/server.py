"""Serves the pages with waitress."""

import errno
import logging
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Self

from waitress import wasyncore
from waitress.server import create_server

from web.access import is_pass
from web.app import create_app
from web.limits import CONNECTIONS, CONNECTIONS_PER_ADDRESS, THREADS
from web.service import Service
from web.uploads import parser_for

_HEADER_BYTES = 32 * 1024
_IDLE_S = 30
_STOP_S = 2.0
# From 80 to 443, and from 8080 to 8443.
_TLS_ABOVE = 363
# For all but a joined phone's import. Up to this, the application refuses a body in the phone's language.
_BODY_BYTES = 33 * 1024 * 1024
# An answer waits for its phone beyond this, and never goes through a file: the disk may be full.
_ANSWER_BUFFER_BYTES = 1024 * 1024


class CannotListen(Exception):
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
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self.app = create_app(service, address=address, host_names=(host, *host_names))
        self._host, self._camera = host, service.camera
        self._tls: tuple[int, Callable[[], None]] | None = None
        self._opening_tls = threading.Lock()
        self.app.extensions["site"].open_tls = self._open_tls
        self._channels: dict[int, Any] = {}
        # A burst of requests is no fault worth a line in the journal each.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress = create_server(
            self.app,
            map=self._channels,
            sockets=[listener],
            threads=THREADS,
            connection_limit=CONNECTIONS,
            channel_timeout=_IDLE_S,
            cleanup_interval=5,
            # Keeps reading during a stream, which is how a phone that has left is noticed.
            channel_request_lookahead=1,
            max_request_header_size=_HEADER_BYTES,
            max_request_body_size=_BODY_BYTES,
            outbuf_high_watermark=_ANSWER_BUFFER_BYTES,
            outbuf_overflow=2**40,
            asyncore_use_poll=True,
            log_socket_errors=False,
            ident="companion",
        )
        parser = parser_for(lambda cookie: is_pass(service.keys(), cookie))
        self._open_channel = type("Channel", (self._waitress.channel_class,), {"parser_class": parser})
        self._waitress.channel_class = self._accept
        self._thread = threading.Thread(target=self._waitress.run, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()
        if self._camera.awaits_phone:
            # The phone is told why when it asks for its link.
            with suppress(OSError):
                self._open_tls()

    def close(self) -> None:
        if self._tls is not None:
            self._tls[1]()
        self.app.extensions["site"].streams.close()
        self._waitress.task_dispatcher.shutdown(timeout=_STOP_S)
        if self._thread.is_alive():
            # Sockets belong to the loop's thread, which ends when it has none left. If it is awake
            # already, it may close the trigger before that is pulled.
            with suppress(OSError):
                self._waitress.trigger.pull_trigger(self._close_sockets)
            self._thread.join(_STOP_S)
        else:
            self._close_sockets()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _open_tls(self) -> int:
        from web.tls import serve_tls  # Most tables never need it.

        with self._opening_tls:
            if self._tls is None:
                usual = self.port + _TLS_ABOVE if self.port + _TLS_ABOVE <= 65535 else self.port - _TLS_ABOVE
                self._tls = serve_tls(
                    self.app, self._host, (usual, 0), self.port, self._camera.certificate_file
                )
            return self._tls[0]

    def _close_sockets(self) -> None:
        wasyncore.close_all(self._channels, ignore_all=True)

    def _accept(self, server: Any, connection: socket.socket, peer: Any, *rest: Any, **named: Any) -> None:
        """Waitress limits connections only in total, so one machine could take them all."""
        connections = sum(channel.addr[0] == peer[0] for channel in server.active_channels.values())
        if connections >= CONNECTIONS_PER_ADDRESS:
            connection.close()
        else:
            self._open_channel(server, connection, peer, *rest, **named)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise CannotListen(reason, busy=error.errno == errno.EADDRINUSE) from error
    except (OverflowError, TypeError, UnicodeError) as error:
        raise CannotListen(str(error), busy=False) from error

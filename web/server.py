"""Serves the pages with waitress."""

import errno
import logging
import socket
import threading
from collections.abc import Callable, Iterable
from typing import Any, Self

from waitress import wasyncore
from waitress.server import create_server

from web.app import create_app
from web.limits import CONNECTIONS, CONNECTIONS_PER_ADDRESS, IMPORT_BYTES, THREADS
from web.service import Service

_HEADER_BYTES = 32 * 1024
_IDLE_S = 30
_STOP_S = 2.0
# A little over the application's own limit, so that a near miss gets its refusal in the phone's language.
_BODY_BYTES = IMPORT_BYTES + 1024 * 1024


class CannotListen(Exception):
    def __init__(self, reason: str, *, busy: bool) -> None:
        super().__init__(reason)
        self.reason = reason
        self.busy = busy
        """Another program has that port."""


class Server:
    """Takes the port at once (0 for any free one), and serves on threads of its own from `start`."""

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
            asyncore_use_poll=True,
            log_socket_errors=False,
            ident="companion",
        )
        self._open_channel = self._waitress.channel_class
        self._waitress.channel_class = self._accept
        self._thread = threading.Thread(target=self._waitress.run, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self.app.extensions["site"].streams.close()
        self._waitress.task_dispatcher.shutdown(timeout=_STOP_S)
        if self._thread.is_alive():
            # Sockets belong to the loop's thread, which ends when it has none left.
            self._waitress.trigger.pull_trigger(self._close_sockets)
            self._thread.join(_STOP_S)
        else:
            self._close_sockets()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _close_sockets(self) -> None:
        wasyncore.close_all(self._channels, ignore_all=True)

    def _accept(self, server: Any, connection: socket.socket, peer: Any, *rest: Any, **named: Any) -> None:
        """Waitress limits connections only in total, so one machine could take them all."""
        held = sum(channel.addr[0] == peer[0] for channel in server.active_channels.values())
        if held >= CONNECTIONS_PER_ADDRESS:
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

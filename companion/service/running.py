"""Puts a running table together: the store, the match thread and the web server."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from companion.errors import CompanionError
from companion.service.api.web_service import WebService
from companion.service.devices.protocols import Devices
from companion.service.joining.address import note_listening, table_address
from companion.service.play.inbox import Inbox
from companion.service.play.loop import Loop
from companion.service.play.snapshot import SnapshotFeed
from companion.service.play.table_state import TableState
from companion.store.store import Store
from companion.user_files.settings import ServerSettings, Settings
from companion.wording import say
from web.access import join_url, watch_url
from web.server import CannotListen, Server

__all__ = ["RunningTable"]


class RunningTable:
    """The table, serving pages until its context is left. Devices put their events into `inbox`."""

    def __init__(
        self,
        store: Store,
        devices: Devices,
        inbox: Inbox,
        settings: Settings,
        alive: Callable[[], object] = lambda: None,
    ) -> None:
        self._where = where = settings.server
        with ExitStack() as stack:
            self.state = TableState(store, devices, settings)
            stack.callback(self.state.close)
            self.snapshots = SnapshotFeed(self.state.settle())
            loop = Loop(self.state, inbox, self.snapshots, alive)
            self.service = WebService(self.state, inbox, self.snapshots, loop)
            try:
                server = Server(
                    self.service, where.host, where.port, address=self.address, host_names=where.names
                )
            except CannotListen as error:
                key = "service.port-busy" if error.busy else "service.cannot-listen"
                raise CompanionError(
                    say(key, host=where.host, port=where.port, reason=error.reason)
                ) from error
            self.port = server.port
            note_listening(store.folder, ServerSettings(where.host, self.port))
            stack.callback(note_listening, store.folder, None)
            loop.start()
            stack.callback(loop.stop)
            stack.enter_context(server)
            self._opened = stack.pop_all()

    def address(self) -> str:
        """Asked anew each time, since the network may come up after the table does."""
        return table_address(self._where.host, self.port)

    def join_url(self) -> str:
        return join_url(self.address(), self.service.keys().code)

    def watch_url(self) -> str:
        return watch_url(self.address(), self.service.keys())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

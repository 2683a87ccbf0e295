"""Lets only a joined phone's import be large. Waitress stores a whole body before the application sees it."""

import copy
import shutil
import tempfile
from collections.abc import Callable
from typing import Any

from waitress.parser import HTTPRequestParser
from werkzeug.http import parse_cookie

from web.limits import IMPORT_BYTES

# A little over the application's own limit, so that a near miss gets its refusal in the phone's language.
_SLACK_BYTES = 1024 * 1024


def parser_for(is_pass: Callable[[str], bool]) -> Any:
    class Parser(HTTPRequestParser):  # type: ignore[misc]
        adj: Any

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            cookies = parse_cookie(self.headers.get("COOKIE", "")).values()
            if self.path == "/api/import" and self.content_length and any(map(is_pass, cookies)):
                room = shutil.disk_usage(tempfile.gettempdir()).free
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = min(IMPORT_BYTES, room) + _SLACK_BYTES

    return Parser

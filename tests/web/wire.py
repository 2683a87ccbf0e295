"""A phone without a browser, on real sockets."""

import json
from http.client import HTTPConnection

PATIENCE_S = 30


class Caller:
    def __init__(self, port, code=None):
        self._port = port
        self.headers = {"Content-Type": "application/json"}
        if code:
            with self._send("/api/join", {"code": code}) as response:
                self.headers["Cookie"] = response.headers["Set-Cookie"].partition(";")[0]

    def ask(self, path, body=None):
        """The status and the decoded answer."""
        with self._send(path, body) as response:
            data = response.read()
            return response.status, json.loads(data) if "json" in response.headers["Content-Type"] else data

    def do(self, command, **fields):
        return self.ask("/api/commands", {"do": command, **fields})[0]

    def stream(self, language="en"):
        return Stream(self._send(f"/api/events?lang={language}"))

    def _send(self, path, body=None):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)
        # The response then owns the socket, and closing it hangs up.
        headers = self.headers | {"Connection": "close"}
        data = None if body is None else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, data, headers)
        return connection.getresponse()


class Stream:
    def __init__(self, response):
        assert response.status == 200
        self._response = response
        self.close = response.close

    def events(self):
        """Each event's name and data, until the server ends the stream."""
        name = "message"
        while line := self._response.readline():
            field, _, value = line.decode().rstrip("\n").partition(": ")
            if field == "event":
                name = value
            elif field == "data":
                yield name, json.loads(value)
                name = "message"

    def state(self, wanted=lambda state: True):
        """The next state that is wanted; None if the stream ends first."""
        return next((data for name, data in self.events() if name == "message" and wanted(data)), None)

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from tests.web.wire import PATIENCE_S, Caller
from web import server, streams
from web.limits import JOINED_STREAMS, STRANGER_STREAMS
from web.server import CannotListen, Server


@pytest.fixture
def open_stream():
    with ExitStack() as stack:
        yield lambda caller, language="en": stack.enter_context(closing(caller.stream(language)))


def test_a_stream_begins_with_the_whole_state_and_follows_it_in_each_phones_language(rig, open_stream):
    english, german = open_stream(Caller(rig.port)), open_stream(Caller(rig.port), "de")
    assert english.state() == Caller(rig.port).ask("/api/state")[1]
    rig.start("bubble-bomb", 2)
    names = [
        each.state(lambda state: state["play"])["play"]["players"][0]["name"] for each in (english, german)
    ]
    assert names == ["Seat 1", "Platz 1"]


def test_a_quiet_table_sends_heartbeats(rig, open_stream, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_S", 0.01)
    events = open_stream(Caller(rig.port)).events()
    assert [next(events)[0] for _ in range(3)] == ["message", "beat", "beat"]


def test_a_stream_does_not_live_for_ever(rig, open_stream, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_S", 0.01)
    monkeypatch.setattr(streams, "LIFETIME_S", 0.05)
    assert open_stream(Caller(rig.port)).state(lambda state: False) is None


def test_the_page_answers_after_100_dropped_streams(rig, open_stream):
    phone = Caller(rig.port, rig.code)
    for _ in range(100):
        with closing(phone.stream()) as dropped:
            assert dropped.state()
    assert phone.ask("/")[0] == 200
    stream = open_stream(phone)
    match = rig.start("bubble-bomb", 2)
    assert stream.state(lambda state: state["match"] == match)


def test_strangers_cannot_use_up_the_joined_phones_streams(rig, open_stream):
    phone = Caller(rig.port, rig.code)
    early = open_stream(phone)
    hoarded = [open_stream(Caller(rig.port)) for _ in range(3 * STRANGER_STREAMS)]
    late = open_stream(phone)
    assert phone.do("start", game="bubble-bomb", players=["", ""]) == 200
    assert all(stream.state(lambda state: state["play"]) for stream in (early, late))
    assert sum(bool(stream.state(lambda state: state["play"])) for stream in hoarded) == STRANGER_STREAMS


def test_a_new_code_ends_the_streams_of_phones_that_it_signs_out(rig, open_stream):
    stream = open_stream(Caller(rig.port, rig.code))
    assert stream.state()["joined"]
    assert Caller(rig.port, rig.code).do("renew-code") == 200
    rig.start("bubble-bomb", 2)
    assert stream.state(lambda state: state["play"]) is None


def test_phones_that_send_the_same_change_at_once_act_once(rig):
    match = rig.start("bubble-bomb", 2)
    phones = [Caller(rig.port, rig.code) for _ in range(6)]
    with ThreadPoolExecutor(len(phones)) as pool:
        statuses = pool.map(lambda phone: phone.do("adjust", match=match, head=0, seat=1, points=1), phones)
    assert sorted(statuses) == [200] + [409] * 5
    assert phones[0].ask("/api/state")[1]["scores"] == [1, 0]


def test_one_machine_cannot_take_every_connection(rig, monkeypatch):
    monkeypatch.setattr(server, "CONNECTIONS_PER_ADDRESS", 3)
    with ExitStack() as stack:
        *held, extra = (
            stack.enter_context(socket.create_connection(("127.0.0.1", rig.port), PATIENCE_S))
            for _ in range(4)
        )
        assert extra.recv(1) == b""
        held[0].sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert held[0].recv(12) == b"HTTP/1.1 200"


def post(rig, path, body, headers=()):
    with closing(HTTPConnection("127.0.0.1", rig.port, timeout=PATIENCE_S)) as connection:
        connection.request("POST", path, body, Caller(rig.port, rig.code).headers | dict(headers))
        return connection.getresponse().status


def test_an_upload_past_the_limit_is_refused_before_it_is_read(rig):
    assert post(rig, "/api/import", None, {"Content-Length": "5000000000"}) == 413
    assert post(rig, "/api/import", None, {"Content-Length": "1000000000", "Cookie": ""}) == 403


def test_the_sender_of_a_refused_body_hears_why(rig):
    assert post(rig, "/api/commands", b" " * 20_000_000, {"Connection": "close"}) == 413


def test_a_body_of_no_stated_length_is_read_up_to_the_limit(rig):
    assert post(rig, "/api/join", iter([b'{"code":', f'"{rig.code}"}}'.encode()])) == 200
    assert post(rig, "/api/join", iter([b" " * 50_000] * 2)) == 413


@pytest.mark.parametrize("sent", [b"", b"GET / HT", b"POST /api/join HTTP/1.0\r\nContent-Length: 9\r\n\r\n{"])
def test_a_caller_who_falls_silent_is_dropped_but_a_stream_goes_on(rig, open_stream, monkeypatch, sent):
    monkeypatch.setattr(server, "SILENT_S", 0.3)
    stream = open_stream(Caller(rig.port))
    with socket.create_connection(("127.0.0.1", rig.port), PATIENCE_S) as connection:
        connection.sendall(sent)
        assert connection.recv(1) == b""
    monkeypatch.undo()
    match = rig.start("bubble-bomb", 2)
    assert stream.state(lambda state: state["match"] == match)


def test_phones_that_have_left_push_no_other_stream_out(rig, open_stream, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_S", 0.01)
    phone = Caller(rig.port, rig.code)
    stays = open_stream(phone)
    for _ in range(JOINED_STREAMS + 5):
        phone.stream().close()
        time.sleep(0.01)
    match = rig.start("bubble-bomb", 2)
    assert stays.state(lambda state: state["match"] == match)


def test_a_busy_port_is_named_as_such(rig):
    with pytest.raises(CannotListen) as refused:
        Server(rig.service, "127.0.0.1", rig.port)
    assert refused.value.busy


def test_closing_ends_the_streams_and_frees_the_port(rig, open_stream):
    with Server(rig.service, "127.0.0.1", 0) as first:
        stream = open_stream(Caller(first.port))
        assert stream.state()
    assert stream.state() is None
    with Server(rig.service, "127.0.0.1", first.port):
        assert Caller(first.port).ask("/healthz")[0] == 200

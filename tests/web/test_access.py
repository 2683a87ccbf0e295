import re
import socket

import pytest

from companion.store.database import StoreFault
from companion.wording import say
from web.app import create_app
from web.commands import Adjust, SavePlayer
from web.limits import ASKS, COMMAND_BYTES, WRONG_CODES, Allowance, Rate

OPEN_TO_STRANGERS = {
    "/",
    "/pages/<path:name>",
    "/healthz",
    "/api/page",
    "/api/state",
    "/api/events",
    "/api/games",
    "/api/games/<game>/rules",
    "/api/faces/<owner>/<face>.svg",
    "/join/<code>",
    "/watch/<code>",
    "/api/join",
    "/api/asks",
    "/api/asks/<ticket>",
}
SAVE = {"do": "save-player", "id": "mia", "name": "Mia"}


def every_request(app, match):
    examples = {"match": match, "owner": match, "game": "quanto", "kind": "json", "picture": "1", "seq": "1"}
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<(?:.*?:)?(\w+)>", lambda found: examples.get(found[1], "x"), rule.rule)
        for method in rule.methods:
            yield rule.rule, method, path


def is_joined(client):
    return client.get("/api/state").json["joined"]


def test_a_stranger_who_walks_every_route_gets_the_scoreboard_and_nothing_else(rig, app, stranger):
    match = rig.start("bubble-bomb", 2)
    before = rig.service.view("en")
    let_in = set()
    for rule, method, path in every_request(app, match):
        with stranger.open(path, method=method, json=SAVE) as response:
            assert "Set-Cookie" not in response.headers
            if response.status_code != 403:
                let_in.add(rule)
            if response.mimetype != "text/event-stream":
                assert rig.code not in response.get_data(as_text=True)
    assert let_in == OPEN_TO_STRANGERS
    assert rig.service.view("en") == before
    assert not rig.service.players()


def test_the_public_state_has_the_fixed_fields_and_no_private_ones(rig, stranger):
    fixed = ("game", "match", "seq", "scores", "finished")
    assert [stranger.get("/api/state").json[name] for name in fixed] == [None, None, 0, [], False]
    match = rig.start("bubble-bomb", 3)
    state = stranger.get("/api/state").json
    assert [state[name] for name in fixed] == ["bubble-bomb", match, 0, [0, 0, 0], False]
    assert set(state) == {*fixed, "joined", "access", "play", "camera", "buzzers", "announcements"}


def test_the_qr_joins_with_a_cookie_that_scripts_and_other_sites_cannot_use(rig, stranger):
    response = stranger.get(f"/join/{rig.code}")
    assert (response.status_code, response.headers["Location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=Strict"} <= set(response.headers["Set-Cookie"].split("; "))
    assert stranger.post("/api/commands", json=SAVE).status_code == 200


def test_a_code_may_be_typed_as_it_is_shown(rig, stranger):
    stranger.post("/api/join", json={"code": f" {rig.code[:4].lower()} {rig.code[4:]}\n"})
    assert is_joined(stranger)


def test_after_a_few_wrong_codes_even_the_right_one_waits_but_only_for_that_phone(rig, app, stranger):
    statuses = [
        stranger.post("/api/join", json={"code": "wröng"}).status_code for _ in range(WRONG_CODES.burst)
    ]
    assert set(statuses) == {403}
    assert stranger.post("/api/join", json={"code": rig.code}).status_code == 429
    assert stranger.get(f"/join/{rig.code}").headers["Location"] == "/#/join/too-many-tries"
    assert not is_joined(stranger)
    other = app.test_client().post("/api/join", json={"code": rig.code}, environ_base={"REMOTE_ADDR": "::1"})
    assert other.status_code == 200


def test_right_codes_are_not_counted(rig, app):
    for _ in range(3 * WRONG_CODES.burst):
        assert app.test_client().post("/api/join", json={"code": rig.code}).status_code == 200


@pytest.mark.parametrize("cookie", ["", ".", "phone.", "phone." + "0" * 64, "ä.ä"])
def test_a_made_up_cookie_is_a_stranger(app, cookie):
    client = app.test_client(use_cookies=False)
    assert client.get("/api/players", headers={"Cookie": f"table80={cookie}"}).status_code == 403


def test_a_new_code_signs_out_everyone_but_the_phone_that_asked(rig, app, joined):
    old_code, other = joined.get("/api/invitation").json["code"], app.test_client()
    other.get(f"/join/{old_code}")
    assert is_joined(other)
    joined.post("/api/commands", json={"do": "renew-code"})
    assert (is_joined(joined), is_joined(other)) == (True, False)
    assert other.post("/api/join", json={"code": old_code}).status_code == 403


def test_a_knock_on_a_wired_buzzer_lets_an_asking_phone_in(rig, stranger, joined):
    asking = f"/api/asks/{stranger.post('/api/asks', json={}).json['ticket']}"
    for _ in range(3):
        joined.post("/api/commands", json={"do": "buzz", "seat": 1})
    rig.wait(2)
    assert stranger.post(asking, json={}).json == {"outcome": "waiting"}
    rig.knock()
    assert stranger.post(asking, json={}).json == {"outcome": "admitted"}
    assert is_joined(stranger)


def all_that_it_reads(client, app, match):
    read = []
    for _, method, path in every_request(app, match):
        with client.open(path, method=method, json=SAVE) as response:
            read.append(next(response.iter_encoded(), b"").decode())
    return "".join(read)


@pytest.mark.parametrize("points", [1, 9])
def test_names_need_the_link_for_watching_and_ids_and_head_starts_need_joining(
    rig, app, stranger, joined, points
):
    rig.do(SavePlayer("saved-id", "Mirabel", "unicorn", head_start_ms=873))
    match = rig.start("bubble-bomb", ["saved-id", ""])
    rig.change(Adjust, seat=1, points=points)
    private = ("Mirabel", '"animal":"unicorn"', "saved-id", '"head_start_ms":873', "stand-in", rig.code)

    def known_to(client):
        read = all_that_it_reads(client, app, match)
        return [text for text in private if text in read]

    assert known_to(stranger) == []
    play = stranger.get("/api/state?lang=de").json["play"]
    assert ([player["name"] for player in play["players"]], play["scores"]) == (
        ["Platz 1", "Platz 2"],
        [points, 0],
    )
    assert (play["latest"], play["board"]["zones"]) == ([], [])
    stranger.get(joined.get("/api/invitation").json["watch"]["url"])
    assert (known_to(stranger), len(rig.service.players())) == (["Mirabel", '"animal":"unicorn"'], 1)
    assert known_to(joined) == list(private)


def test_the_code_for_watching_never_joins_never_signs_out_and_ends_with_a_new_code(rig, stranger, joined):
    assert stranger.post("/api/join", json={"code": rig.watch_code}).json == {"joined": False}
    stranger.get(f"/join/{rig.watch_code}")
    joined.get(f"/watch/{rig.watch_code}")
    assert [client.get("/api/state").json["access"] for client in (stranger, joined)] == [
        "watching",
        "joined",
    ]
    joined.post("/api/commands", json={"do": "renew-code"})
    assert stranger.get("/api/state").json["access"] == "stranger"


def test_nobody_can_keep_asking(stranger):
    statuses = [stranger.post("/api/asks", json={}).status_code for _ in range(ASKS.burst + 1)]
    assert statuses == [200] * ASKS.burst + [429]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_use_a_joined_phone(rig, joined, headers):
    assert joined.post("/api/commands", json=SAVE, headers=headers).json["code"] == "other-site"
    assert not rig.service.players()


@pytest.mark.parametrize("media_type", ["text/plain", "application/x-www-form-urlencoded"])
def test_what_a_form_on_another_site_could_send_is_refused(joined, media_type):
    for path in ("/api/commands", "/api/import", "/api/kit"):
        assert joined.post(path, data='{"do": "renew-code"}', content_type=media_type).status_code == 415


def test_only_the_tables_own_names_are_answered(rig):
    client = create_app(rig.service, host_names=["Table.test"]).test_client(use_cookies=False)
    machine = socket.gethostname().partition(".")[0]
    own = ["127.0.0.1:8080", "[::1]:80", "localhost", "table.test.:80", f"{machine}.lan", "table-2.local"]
    foreign = ["elsewhere.test", "table.test.elsewhere.test", f"{machine}.elsewhere.test", "127.0.0.1.test"]
    statuses = {host: client.get("/api/state", headers={"Host": host}).status_code for host in own + foreign}
    assert statuses == dict.fromkeys(own, 200) | dict.fromkeys(foreign, 403)


def test_a_flood_from_strangers_is_refused_and_does_not_hold_up_joined_phones(app, stranger, joined):
    app.extensions["site"].requests = Allowance(Rate(burst=5, per_s=0))
    assert [stranger.get("/api/state").status_code for _ in range(6)] == [200] * 5 + [429]
    assert joined.get("/api/state").status_code == 200


def test_an_oversized_command_is_refused_in_the_phones_language(joined):
    big = SAVE | {"name": "x" * COMMAND_BYTES}
    response = joined.post(
        "/api/commands", json=big, headers={"Accept-Language": "fr, de-AT;q=0.9, en;q=0.8"}
    )
    assert response.status_code == 413
    assert "größer als die erlaubten 64 KB" in response.json["error"]


def test_only_the_pages_own_files_are_served(stranger):
    assert stranger.get("/pages/main.js").mimetype == "text/javascript"
    for path in ("/pages/../app.py", "/pages/%2e%2e/app.py", "/pages/core"):
        assert stranger.get(path).status_code == 404


def test_an_unchanged_file_is_not_sent_again(stranger):
    tag = stranger.get("/pages/main.js").headers["ETag"]
    assert stranger.get("/pages/main.js", headers={"If-None-Match": tag}).status_code == 304


def test_a_stranger_reads_the_rules_but_not_where_a_faulty_deck_file_lies(rig, stranger):
    assert "Seat 2 begins" in stranger.get("/api/games/quanto/rules?first_seat=2").text
    (rig.data_dir / "decks").mkdir(exist_ok=True)
    (rig.data_dir / "decks" / "quanto.toml").write_text("hand = [")
    refusal = stranger.get("/api/games/quanto/rules")
    assert (refusal.status_code, "quanto.toml" in refusal.text) == (400, False)


def test_a_stranger_is_not_told_where_a_failing_database_lies(rig, stranger, monkeypatch):
    def fail(_match_id):
        raise StoreFault(say("service.store-failed", path="/home/zelda/table", reason="I/O error"))

    monkeypatch.setattr(rig.store.matches, "header", fail)
    refusal = stranger.get("/api/faces/m1/back.svg")
    assert refusal.status_code == 503 and "zelda" not in refusal.text

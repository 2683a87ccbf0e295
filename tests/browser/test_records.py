"""Clocks, records, teams and who may look on, as a phone shows them in each language."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from companion.store.overflow import Overflow
from companion.wording import Words, say
from tests.browser.phone import TV
from tests.browser.tour import show
from tests.service.rig import Rig
from tests.service.test_records import finish, start_alone
from tests.store.test_full_disk import finish_on_a_full_disk
from web.commands import Adjust, EndEarly, Enter, Resume, SavePlayer, SetSound

pytestmark = pytest.mark.parametrize("language", ["en", "de"])


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "data", camera=False, can_shut_down=True) as running:
        yield running


@pytest.fixture
def phone(rig, new_phone, language):
    made = new_phone(rig.port, language=language).join(rig.code)
    yield made
    made.page.close()


def worded(phone, key, **values):
    return phone.page.get_by_text(Words(phone.language)(say(key, **values))).first


def test_a_test_press_leaves_the_clock_and_only_a_whole_run_is_a_record(rig, phone):
    rig.start("bubble-bomb", 1)
    rig.press(1)
    rig.wait(0.3)
    expect(worded(phone, "referee.buzzer-works")).to_be_visible()
    expect(worded(phone, "bubble-bomb.clock.start")).to_be_visible()
    assert phone.audit() == []
    start_alone(rig)
    finish(rig, 31)
    expect(phone.text("table.new-best")).to_be_visible()
    start_alone(rig)
    rig.change(Adjust, seat=1, points=9)
    expect(phone.text("table.no-record")).to_be_visible()
    assert phone.audit() == []
    start_alone(rig, {"false-boom": "point"})
    finish(rig, 12)
    show(phone, "history/records", "p.best")
    expect(phone.find("p.best")).to_contain_text(["0:12", "0:31"])
    assert phone.audit() == []


def test_partners_share_a_total_and_a_rank(rig, phone):
    match = rig.start("quanto", 4, {"partners": True})
    rig.change(Enter, form="deal", picks={"cards": ("4", "7", "9", "10")})
    for seat, points in enumerate((9, 6, 1, 5), 1):
        rig.change(Adjust, seat=seat, points=points)
    rig.change(EndEarly)
    show(phone, "history", ".team")
    expect(phone.find(".team b")).to_have_text(["10", "11"])
    assert phone.audit() == []
    show(phone, f"match/{match}", ".team")
    link = phone.find("a[href*=bgstats]").get_attribute("href")
    play = json.loads(parse_qs(urlsplit(link).query)["data"][0])
    assert [player["rank"] for player in play["players"]] == [2, 1, 2, 1]


def test_a_second_mia_is_refused_and_her_animal_is_taken(rig, phone):
    rig.do(SavePlayer("mia", "Mia", "fox"))
    show(phone, "players")
    phone.tap("players.new")
    expect(phone.page.get_by_role("button", name=phone.says("animal.fox"), exact=True)).to_be_disabled()
    phone.find("dialog input").fill("mia")
    phone.expect_failure(422)
    phone.page.keyboard.press("Enter")
    expect(worded(phone, "common.name-taken", name="Mia")).to_be_in_viewport()
    assert (phone.audit(), len(rig.service.players())) == ([], 1)


def test_a_tv_gets_names_only_by_the_link_and_can_change_nothing(rig, phone, new_phone, language):
    rig.do(SavePlayer("mia", "Mirabel", head_start_ms=250))
    rig.start("bubble-bomb", ["mia", ""])
    tv = new_phone(rig.port, language=language, size=TV).open()
    expect(tv.points).to_have_text(["0", "0"])
    assert "Mirabel" not in tv.page.content()
    show(phone, "more")
    phone.tap("invite.watch")
    code = phone.find("b.code").inner_text()
    assert phone.audit() == []
    show(tv, "join")
    tv.find("input.code").fill(code)
    tv.page.keyboard.press("Enter")
    expect(tv.page.get_by_text("Mirabel").first).to_be_visible()
    tv.expect_failure(403)
    asks = (
        "Promise.all([fetch('/api/players'), fetch('/api/commands', {method: 'POST', body: '{}',"
        " headers: {'Content-Type': 'application/json'}})]).then((all) => all.map((one) => one.status))"
    )
    assert tv.page.evaluate(asks) == [403, 403]
    phone.watch(code.replace(" ", ""))
    assert phone.page.evaluate("fetch('/api/state').then((got) => got.json())")["joined"]


def test_joined_phones_are_told_of_a_phone_that_was_knocked_in(rig, phone, new_phone, language):
    guest = new_phone(rig.port, language=language).open("join")
    with guest.page.expect_response(lambda response: "/api/asks" in response.url):
        guest.tap("join.ask")
    assert guest.audit() == []
    rig.knock()
    expect(worded(phone, "service.phone-admitted")).to_be_visible()
    assert phone.audit() == []


def test_switching_off_says_when_moves_are_not_saved(rig, phone, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(Overflow, "write", lambda *_: False)
        finish_on_a_full_disk(rig)
        show(phone, "more")
        phone.tap("off.title")
        expect(phone.text("off.unsaved")).to_be_visible()
        assert phone.audit() == []
    rig.do(SetSound(30, "en"))


def test_a_restart_keeps_the_clock_and_the_question_about_a_press(tmp_path, new_phone, language):
    with Rig(tmp_path, camera=False) as rig:
        start_alone(rig)
        rig.now_ns += 29 * 10**9
        rig.press(1)
        rig.wait(0.3)
    with Rig(tmp_path, camera=False) as rig:
        rig.do(Resume(rig.view.play.id))
        phone = new_phone(rig.port, language=language).join(rig.code)
        expect(phone.page.get_by_text("0:29").first).to_be_visible()
        expect(worded(phone, "bubble-bomb.no-camera", seat="Mia")).to_be_visible()
        assert phone.audit() == []
        worded(phone, "bubble-bomb.verdict.two-bombs").click()
        expect(phone.points).to_have_text(["2"])
        phone.page.close()

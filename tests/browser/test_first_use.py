"""From a stranger's phone to a table that is ready to play."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from hardware.status import Status
from tests.browser.phone import pdf_text
from tests.browser.tour import show
from tests.service.rig import Rig
from web.commands import PutAway


def test_a_stranger_reads_the_scores_and_joins_with_the_code_that_another_phone_shows(rig, phone, new_phone):
    rig.start("bubble-bomb", 2)
    guest = new_phone(rig.port).open()
    expect(guest.points).to_have_text(["0", "0"])
    expect(guest.control(guest.says("tab.moves"))).to_have_count(0)
    guest.open("history")
    guest.expect_failure(403)
    guest.find("input").fill("not it")
    guest.find("form button").click()
    expect(guest.text("error.wrong-code")).to_be_visible()
    show(phone, "invite")
    guest.find("input").fill(phone.find("b.code").inner_text().lower())
    guest.find("form button").click()
    expect(guest.find(".result")).to_have_count(2)

    phone.tap("invite.renew")
    phone.find("dialog .primary").click()
    expect(guest.text("join.scan")).to_be_visible()
    expect(phone.find("b.code")).to_have_text(f"{rig.code[:4]} {rig.code[4:]}")


def test_a_phone_joins_by_asking_and_pressing_a_buzzer(rig, new_phone):
    guest = new_phone(rig.port).open("join")
    with guest.page.expect_response("**/api/asks?*"):
        guest.tap("join.ask")
    expect(guest.text("join.press-now")).to_be_visible()
    rig.knock()
    expect(guest.find(".game")).to_have_count(3)


def test_an_old_qr_says_so(rig, new_phone):
    expect(new_phone(rig.port).join("AAAAAAAA").text("error.wrong-code")).to_be_visible()


def test_aiming_outlines_what_is_read_and_names_the_mat_that_is_out_of_sight(rig, phone):
    rig.start("bubble-bomb", 2)
    reading = rig.reading(rig.script())
    rig.see(reading)
    show(phone, "aim")
    expect(phone.text("aim.good")).to_be_visible()
    expect(phone.find("polygon[data-kind=mat]")).to_have_count(4)
    expect(phone.find("polygon[data-kind=piece]")).not_to_have_count(0)
    rig.start("bubble-bomb", 3)
    rig.see(reading)
    expect(phone.find(".verdict-row")).to_contain_text("3")


def test_the_camera_is_not_shown_while_hands_are_hidden(rig, phone):
    rig.start("quanto", 2)
    rig.see(rig.reading(rig.script()))
    phone.expect_failure(503)
    show(phone, "aim", ".message")
    expect(phone.find("img.photo")).to_have_count(0)


def test_buzzers_are_paired_by_pressing_them(rig, phone):
    show(phone, "buzzers")
    phone.tap("pair.seats", count=2)
    for seat, buzzer in ((1, 4), (2, 1)):
        expect(phone.text("pair.press", number=seat)).to_be_visible()
        rig.press(buzzer)
    expect(phone.text("pair.done")).to_be_visible()
    phone.tap("done")
    expect(phone.text("pair.help")).to_be_visible()
    rig.start("bubble-bomb", 2)
    script = rig.script()
    script.booms.clear()
    rig.play(script, until=lambda view: view.play.live_seats)
    assert rig.buzzers.lit == {rig.settings.buzzers.pins[3], rig.settings.buzzers.pins[0]}


def test_a_deck_check_counts_pieces_and_reprints_those_not_seen(rig, phone):
    match = rig.start("bubble-bomb", 4)
    script = write_script(rig.state.current.header.setup, 1, edition=1)
    rig.do(PutAway(match))
    show(phone, "deck/bubble-bomb")
    phone.tap("deck.begin")
    expect(phone.text("deck.seen", seen=0, total=65)).to_be_visible()
    for _ in range(5):
        rig.see(rig.reading(script, 15))
    missing = len(rig.view.deck_check.missing)
    assert 0 < missing < 30
    expect(phone.find(".piece")).to_have_count(missing)
    assert 1 <= len(pdf_text(phone.download("reprint.download", count=missing))) <= 4


def test_a_starter_kit_is_checked_and_reprinted_as_one(rig, phone):
    show(phone, "deck/quanto")
    phone.page.get_by_role("switch", name=phone.says("kit.way.starter")).click()
    phone.tap("deck.begin")
    expect(phone.text("deck.seen", seen=0, total=38)).to_be_visible()
    rig.see(rig.reading(write_script(set_up("quanto", 2, {"starter": True}), 1), 20))
    with phone.page.expect_download() as download:
        phone.tap("reprint.download", count=len(rig.view.deck_check.missing))
    assert download.value.suggested_filename == "quanto-starter-kit-reprint-a4.pdf"


def test_one_lost_card_is_reprinted(phone):
    show(phone, "reprint/quanto")
    phone.find(".pictured").nth(60).click()
    assert 1 <= len(pdf_text(phone.download("reprint.download", count=1))) <= 2


def test_a_lost_camera_is_shown_until_it_is_back_and_the_check_up_says_what_to_do(rig, phone):
    rig.start("bubble-bomb", 2)
    working, rig.camera.status = rig.camera.status, Status("camera-stalled", {"seconds": 3})
    rig.settle()
    [trouble] = rig.view.troubles
    expect(phone.find(".state")).to_have_text("Camera lost")
    expect(phone.find(".trouble")).to_have_text(trouble.text)
    expect(phone.text("moves.what-happened")).to_be_visible()
    phone.tap("close")
    phone.page.reload()
    expect(phone.find(".state")).to_have_text("Camera lost")
    expect(phone.find(".trouble")).to_have_count(0)
    show(phone, "doctor")
    expect(phone.find("li[data-state=failed]").first).to_contain_text(trouble.text)
    rig.camera.status = working
    rig.see(rig.reading(rig.script()))
    show(phone, "")
    expect(phone.find(".state")).to_have_text("Watching")
    rig.camera.status = Status("camera-stalled", {"seconds": 3})
    rig.settle()
    expect(phone.find(".trouble")).to_have_text(trouble.text)


def test_a_recording_for_a_bug_report_is_one_file(rig, phone):
    rig.start("bubble-bomb", 2)
    show(phone, "doctor")
    phone.tap("record.begin")
    report = zipfile.ZipFile(io.BytesIO(phone.download("record.download")))
    assert sum(name.endswith(".jpg") for name in report.namelist()) == 3


@pytest.mark.parametrize("can_shut_down", [True, False])
def test_only_the_appliance_can_be_switched_off_and_it_asks_first(tmp_path, new_phone, can_shut_down):
    with Rig(tmp_path, can_shut_down=can_shut_down) as rig:
        phone = new_phone(rig.port).join(rig.code)
        show(phone, "more")
        expect(phone.control("Switch off")).to_have_count(int(can_shut_down))
        if can_shut_down:
            phone.tap("off.title")
            assert not rig.shut_down
            phone.find("dialog .primary").click()
            expect(phone.text("off.good-night")).to_be_visible()
            assert rig.shut_down
        phone.page.close()

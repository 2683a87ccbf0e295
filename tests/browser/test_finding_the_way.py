"""Rules, lessons and the starter games on the phone, and screens that must not mislead."""

import pytest
from playwright.sync_api import expect

from companion.wording import Words, say
from tests.browser.phone import TV
from tests.browser.tour import deal_by_hand, family, show, without_devices
from web.commands import EndEarly, Enter, SkipLesson, Start


@pytest.fixture(params=["en", "de"])
def phone(request, rig, new_phone):
    made = new_phone(rig.port, language=request.param).join(rig.code)
    yield made
    made.page.close()


def starter_switch(phone):
    return phone.control({"en": "Starter game", "de": "Startspiel"}[phone.language])


def second_level(phone):
    return phone.find("button", Words(phone.language)(say("bohnanza.step.2")))


def seat_guests(phone, count):
    for _ in range(count):
        phone.tap("start.guest")


def boom(rig, seat):
    rig.change(Enter, form="one-bomb", picks={"seat": [str(seat)]})


def test_the_level_that_was_read_about_is_the_one_that_is_played(rig, phone):
    show(phone, "learn/bohnanza", ".chapter")
    phone.find("summary").first.click()
    second_level(phone).click()
    expect(phone.find(".rule", "59")).to_be_visible()
    phone.tap("start.go")
    seat_guests(phone, 2)
    phone.tap("start.go")
    expect(phone.points).to_have_count(2)
    assert rig.view.play.options["level"] == 2


def test_a_phone_that_has_not_joined_reads_the_rules_with_their_pictures(rig, new_phone):
    stranger = new_phone(rig.port, language="de").open()
    stranger.tap("tab.rules")
    stranger.control("Quanto").click()
    expect(stranger.find(".chapter")).to_have_count(4)
    assert stranger.audit() == []
    stranger.page.close()


def test_the_starter_game_offers_nothing_that_its_kit_lacks_and_is_remembered(rig, phone):
    level_2 = second_level(phone)
    show(phone, "learn/bohnanza", ".chapter")
    phone.find("summary").first.click()
    phone.control("5").click()
    level_2.click()
    starter_switch(phone).click()
    expect(phone.find(".rule", "36")).to_be_visible()
    expect(phone.find(".mats").first.locator(".number")).to_have_count(3)
    expect(level_2).to_have_count(0)
    phone.tap("start.go")
    seat_guests(phone, 3)
    expect(phone.control(phone.says("start.guest")).and_(phone.find(".choice"))).to_have_count(0)
    phone.tap("start.go")
    expect(phone.points).to_have_count(3)
    deal_by_hand(rig, *["sour sour broad broad stink"] * 3)
    rig.change(EndEarly)
    expect(phone.control(phone.says("table.longer"))).to_be_visible()
    expect(level_2).to_have_count(0)
    rig.start("quanto", 2)
    expect(phone.points).to_have_count(2)
    show(phone, "start/bohnanza")
    expect(starter_switch(phone)).to_be_checked()


def test_the_starter_game_drops_an_option_that_needs_more_players(rig, phone):
    partners = phone.control(Words(phone.language)(say("quanto.option.partners")))
    show(phone, "start/quanto")
    seat_guests(phone, 2)
    partners.click()
    starter_switch(phone).click()
    expect(partners).to_have_count(0)
    phone.tap("start.go")
    expect(phone.points).to_have_count(2)


def test_the_starter_kits_mats_under_a_full_game_offer_the_starter_game(rig, phone):
    rig.start("quanto", 2, {"starter": True})
    reading = rig.reading(rig.script())
    rig.do(Start("quanto", ("", ""), rig.view.play.id, guided=True))
    rig.see(reading)
    phone.tap("table.play-starter")
    expect(phone.text("table.starter-mats")).to_have_count(0)
    rig.see(reading)
    play = rig.view.play
    assert (play.options["starter"], play.starter_mats, bool(play.lesson)) == (True, False, True)


def test_a_lesson_goes_back_and_the_deal_is_not_asked_for_twice(rig, phone):
    without_devices(rig)
    rig.do(Start("bohnanza", ("", ""), guided=True))
    for number in (1, 2):
        expect(phone.text("guide.step", number=number, steps=4)).to_be_visible()
        phone.tap("done")
    expect(phone.text("guide.step", number=3, steps=4)).to_be_visible()
    phone.tap("guide.back")
    expect(phone.text("guide.step", number=2, steps=4)).to_be_visible()
    assert phone.audit() == []
    for number in (2, 3, 4):
        rig.do(SkipLesson(rig.view.play.id, number))
    expect(phone.text("guide.enter-deal")).to_be_visible()
    phone.tap("guide.again")
    expect(phone.text("guide.step", number=4, steps=4)).to_be_visible()


def test_a_tv_marks_a_lessons_cards_as_an_example_and_keeps_the_real_ones(rig, new_phone):
    without_devices(rig)
    rig.do(Start("quanto", tuple(family(rig, 4)), guided=True))
    rig.change(Enter, form="deal", picks={"cards": ["9", "10", "11", "12"]})
    rig.do(SkipLesson(rig.view.play.id, rig.view.play.lesson.number))
    tv = new_phone(rig.port, size=TV, language="de").watch(rig.watch_code).open("tv")
    expect(tv.find(".lesson .example")).to_have_text("Beispiel")
    expect(tv.find("[data-zone=display] .piece")).to_have_count(4)
    for part in (".lesson", "[data-zone=display]", ".latest"):
        expect(tv.find(part)).to_be_in_viewport(ratio=0.99)
    tv.page.close()


def test_a_double_tap_on_ending_the_game_does_not_reach_the_tabs(rig, phone):
    rig.start("bubble-bomb", 2)
    boom(rig, 1)
    phone.tap("tab.more")
    phone.tap("more.end")
    expect(phone.find("body.settling")).to_have_count(0)
    box = phone.find("dialog .primary").bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] - 4
    phone.page.clock.install()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 1)
    phone.page.touchscreen.tap(*spot)
    expect(phone.find("dialog")).to_be_hidden()
    phone.page.touchscreen.tap(*spot)
    phone.page.clock.resume()
    expect(phone.find(".celebration")).to_be_visible()


def test_a_score_is_not_lowered_below_zero(rig, phone):
    rig.start("bubble-bomb", family(rig, 2))
    boom(rig, 1)
    show(phone, "moves")
    phone.tap("moves.adjust")
    phone.tap("moves.less", name="Mia")
    for name in ("Mia", "Papa"):
        expect(phone.control(phone.says("moves.less", name=name))).to_be_disabled()


def test_back_after_deleting_a_match_leads_to_where_history_was_opened(rig, phone):
    rig.start("bubble-bomb", 2)
    boom(rig, 1)
    rig.change(EndEarly)
    phone.tap("tab.more")
    show(phone, "history")
    phone.find(".result").first.click()
    phone.tap("history.delete")
    phone.find("dialog .primary").click()
    expect(phone.text("history.none")).to_be_visible()
    phone.page.go_back()
    expect(phone.find("main[data-screen=more]")).to_be_visible()


def test_an_imports_result_comes_into_view_below_a_long_history(rig, phone):
    for _ in range(8):
        rig.start("bubble-bomb", 2)
        boom(rig, 2)
    show(phone, "history", ".result")
    phone.text("history.files").click()
    exported = {"name": "all.json", "mimeType": "application/json"}
    exported["buffer"] = phone.download("history.export-json")
    phone.page.evaluate("scrollTo(0, 0)")
    phone.find("input[type=file]").set_input_files(exported)
    expect(phone.find(".outcome")).to_be_in_viewport(ratio=0.99)


def test_pieces_to_reprint_are_told_apart_by_numbers_alone(phone):
    for game, first in (("bohnanza", "1"), ("bubble-bomb", "1a"), ("quanto", "1.1")):
        show(phone, f"reprint/{game}", ".with-id")
        expect(phone.find(".with-id small").first).to_have_text(first)
        assert max(map(len, phone.find(".with-id small").all_inner_texts())) <= len("12.r1")

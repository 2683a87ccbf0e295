"""Reading the rules, a guided game, and tables of every size."""

import json
import re
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.tour import deal_by_hand, family, show, without_devices
from web.commands import Adjust, EndEarly, Enter, SkipLesson, Start


def test_the_rules_are_read_before_a_game_for_the_chosen_level(rig, phone):
    phone.tap("tab.rules")
    phone.control("Bubble Bomb").click()
    expect(phone.find(".chapter h2")).to_have_text(["Setting up", "How to play", "For example", "The end"])
    match = phone.find(".rule", "seven pink chips").locator(".piece")
    expect(match).to_have_count(8)
    assert all("pink" in piece.get_attribute("alt") for piece in match.all())
    show(phone, "start/bohnanza")
    phone.control("Level 2: choose when to harvest").click()
    phone.tap("rules.pictures")
    expect(phone.find("dialog .rule", "59 cards").locator(".piece")).to_have_count(6)
    expect(phone.find("dialog .mats:has(.camera) .number")).to_have_text(["1", "2"])


def test_quantos_rules_have_a_set_up_and_an_ending(phone):
    show(phone, "learn/quanto", ".chapter")
    expect(phone.find(".chapter:first-of-type .rule", "number tiles").locator(".piece")).to_have_count(8)
    expect(phone.find(".chapter").last).to_contain_text("The most cards win")


def test_banzai_is_switched_on_at_the_start_and_then_stands_in_the_rules(rig, phone):
    show(phone, "start/bubble-bomb")
    for _ in range(2):
        phone.tap("start.guest")
    phone.text("start.more-options").click()
    phone.control("Banzai").click()
    phone.tap("start.go")
    expect(phone.points).to_have_text(["0", "0"])
    phone.tap("tab.rules")
    expect(phone.find(".aid")).to_contain_text("Banzai!")
    assert rig.view.play.options["banzai"] is True


def test_a_guided_game_is_read_aloud_follows_the_camera_and_can_be_silenced(rig, phone):
    rig.speaker.volume = 0
    rig.settle()
    phone.page.reload()
    show(phone, "start/quanto")
    for _ in range(2):
        phone.tap("start.guest")
    phone.tap("start.guided")
    expect(phone.find(".lesson")).to_contain_text("step 1 of 4")
    phone.tap("done")
    expect(phone.find(".lesson")).to_contain_text("number tiles")
    rig.play(
        rig.script(fouls=False), until=lambda view: view.play.lesson and not view.play.lesson.steps, fps=4
    )
    expect(phone.find(".lesson")).to_contain_text("play one card")
    assert any("play one card" in (text or "") for _, text in phone.page.evaluate("finishSpeaking(), spoken"))
    phone.tap("guide.stop")
    expect(phone.find(".lesson")).to_have_count(0)


def test_a_lesson_leaves_its_buttons_and_a_verdict_in_sight_above_the_buzzers(rig, new_phone):
    def bottom(selector):
        box = phone.find(selector).bounding_box()
        return box["y"] + box["height"]

    without_devices(rig)
    rig.do(Start("bubble-bomb", ("",) * 3, guided=True))
    phone = new_phone(rig.port, language="de").join(rig.code)
    buzzers_top = phone.find(".buzzers").bounding_box()["y"]
    assert bottom(".lesson .primary") <= buzzers_top
    while lesson := rig.view.play.lesson:
        rig.do(SkipLesson(rig.view.play.id, lesson.number))
    rig.wait(3)
    rig.press(1)
    rig.wait(1)
    phone.control("Zwei Bomben").click()
    expect(phone.find(".lesson")).to_be_attached()
    assert bottom(".verdict") <= buzzers_top
    phone.page.close()


def test_a_turn_of_bohnanza_with_two_plantings_and_a_swap_takes_ten_taps(rig, phone):
    def on_board(zone, index=0):
        return phone.find(f"[data-zone='{zone}'] .spot").nth(index)

    def bean(name, within=".at-hand"):
        return phone.find(within).get_by_role("button", name=f"{name} Bean").first

    without_devices(rig)
    rig.start("bohnanza", family(rig, 2))
    deal_by_hand(rig, "mean mean broad sour stink", "broad mean sour sour stink")
    for tap in (
        *(on_board("seat1.row"), on_board("seat1.row")),
        *(bean("Sour"), bean("Stink")),
        on_board("offer"),
        *(on_board("seat2.row", 1), bean("Stink", "dialog")),
        *(bean("Broad"), bean("Broad"), bean("Sour")),
    ):
        tap.click()
    expect(phone.find(".latest")).to_contain_text("Mia draws: Broad Bean, Broad Bean, and Sour Bean.")
    expect(phone.find(".tappable .seat .name").first).to_have_text("Papa")
    lying = {zone.name: [piece.label[:-5] for piece in zone.pieces] for zone in rig.view.play.board.zones}
    fields = [lying[f"seat{seat}.field{field}"] for seat in (1, 2) for field in (1, 2)]
    assert fields == [["Mean"] * 3, ["Sour"], ["Stink"], []]
    assert [line.code for line in rig.service.match_log(rig.view.play.id, "en").lines].count("swap") == 1


def test_an_evening_of_early_ends_passes_the_start_on_and_goes_to_bg_stats(rig, phone):
    rig.start("bohnanza", family(rig, 2), {"level": 2})
    rows = "magic magic snow snow jelly", "coffee jelly snow runner coffee"
    deal_by_hand(rig, *rows)
    for card in ("magic.?1", "magic.?2"):
        rig.change(Enter, form="plant:1", picks={"card": [card], "field": ["1"]})
    phone.tap("tab.more")
    phone.tap("more.end")
    phone.find("dialog .primary").click()
    expect(phone.find(".celebration h2")).to_have_text("Mia wins!")
    expect(phone.points).to_have_text(["1", "0"])
    phone.tap("table.longer")
    expect(phone.find(".celebration")).to_have_count(0)
    assert (rig.view.play.first_seat, rig.view.play.options["passes"]) == (2, 2)

    deal_by_hand(rig, *rows)
    rig.change(Adjust, seat=1, points=2)
    rig.wait(20)
    rig.change(EndEarly)
    expect(phone.find(".evening li")).to_have_text([re.compile("Mia2"), re.compile("Papa0")])
    expect(phone.control("Play again")).to_contain_text("Mia begins")
    link = urlsplit(phone.control("Send to BG Stats").get_attribute("href"))
    assert link[:3] == ("https", "app.bgstatsapp.com", "/createPlay.html")
    play = json.loads(parse_qs(link.query)["data"][0])
    summary = rig.service.match_log(rig.view.play.id, "en").summary
    ended = datetime.fromisoformat(summary.ended)
    assert play.pop("playDate") == f"{ended.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
    results = ("Mia", "mia", False, 2, 1, True), ("Papa", "papa", True, 0, 2, False)
    fields = ("name", "sourcePlayerId", "startPlayer", "score", "rank", "winner")
    game = {
        "name": "Mein erstes Bohnanza",
        "sourceGameId": "bohnanza",
        "highestWins": True,
        "noPoints": False,
    }
    assert play == {
        "sourceName": "Table Companion",
        "sourcePlayId": rig.view.play.id,
        "durationMin": 1,
        "game": game,
        "players": [dict(zip(fields, result, strict=True)) for result in results],
    }


def test_bubble_bomb_alone_keeps_the_best_time(rig, phone):
    def race(seconds):
        phone.control("Start the clock").click()
        expect(phone.find(".clock")).to_have_text("0:00")
        rig.wait(2.1 + seconds)
        for _ in range(5):
            rig.change(Enter, form="two-bombs", picks={"seat": ["1"]})

    without_devices(rig)
    rig.start("bubble-bomb", family(rig, 1))
    race(3)
    expect(phone.find(".celebration")).to_contain_text("Done in 0:03!That is your best time!")
    phone.tap("table.rematch")
    race(5)
    expect(phone.find(".celebration")).to_contain_text("Done in 0:05!Your best time is 0:03.")
    show(phone, "history/records")
    expect(phone.find(".best")).to_contain_text("0:03")
    expect(phone.find("td")).to_have_text(["2", "0", "10"])


def test_the_page_picks_plural_forms_by_the_languages_own_rules(phone):
    picked = phone.page.evaluate("""async () => {
        const { app, t } = await import("/pages/core/app.js");
        app.page.language = "pl";
        app.page.sentences.test = ["one", "few", "many"];
        return [1, 2, 5, 22].map((count) => t("test", { count }));
    }""")
    assert picked == ["one", "few", "many", "few"]

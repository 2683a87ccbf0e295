"""Starting, playing and correcting, with Bubble Bomb."""

import re

from playwright.sync_api import expect

from tests.browser.phone import TV
from tests.browser.tour import family, show
from tests.service.rig import Rig
from web.commands import Adjust, Enter, Undo
from web.streams import Streams


def boom_by_hand(rig, seat, verdict="one-bomb"):
    rig.change(Enter, form=verdict, picks={"seat": (str(seat),)})


def ready_to_buzz(rig):
    """Plays to just before the first true Boom, which is left for the test to press."""
    script = rig.script(fouls=False)
    boom = next(boom for boom in script.booms if boom.verdict == "true")
    script.booms.clear()
    rig.play(script, until_s=boom.at_s)
    return script, boom


def test_a_game_is_started_with_a_new_player_a_saved_one_and_an_option(rig, phone):
    family(rig, 0)
    phone.tap("first.have-kit")
    phone.find("[href='#/start/bubble-bomb']").click()
    expect(phone.control("Add one more player")).to_be_disabled()
    phone.tap("players.new")
    phone.find("dialog input").fill("Zoë")
    for label in ("Unicorn", "Pink"):
        phone.control(label).click()
    phone.text("players.head-start").click()
    phone.control("250 ms").click()
    phone.tap("save")
    phone.control("Papa").click()
    phone.text("start.more-options").click()
    phone.find("details [role=switch]").first.click()
    phone.tap("start.go")
    expect(phone.find(".score")).to_have_text([re.compile("🦄Zoë0"), re.compile("🐸Papa0")])
    play = rig.view.play
    assert (play.players[0].colour, play.players[0].head_start_ms) == ("pink", 250)
    assert play.options["bomb-counts-to-nine"] is False


def test_a_second_phone_does_not_start_over_the_game_that_the_first_just_began(rig, phone):
    show(phone, "start/bubble-bomb")
    for _ in range(2):
        phone.tap("start.guest")
    match = rig.start("quanto", 2)
    phone.expect_failure(409)
    phone.tap("start.go")
    expect(phone.find("#toast")).to_contain_text("moved on")
    assert rig.view.play.id == match


def test_a_rematch_is_one_tap(rig, phone):
    first = rig.start("bubble-bomb", family(rig, 2), {"false-boom": "point"})
    for _ in range(5):
        boom_by_hand(rig, 2, "two-bombs")
    expect(phone.find(".celebration h2")).to_have_text("Papa wins!")
    phone.tap("table.rematch")
    expect(phone.points).to_have_text(["0", "0"])
    play = rig.view.play
    assert play.id != first
    assert ([player.name for player in play.players], play.options["false-boom"]) == (
        ["Mia", "Papa"],
        "point",
    )


def test_after_a_restart_the_open_page_comes_back_and_asks_resume_or_new(tmp_path, new_phone):
    with Rig(tmp_path) as rig:
        rig.start("bubble-bomb", 2)
        boom_by_hand(rig, 1)
        phone = new_phone(rig.port).join(rig.code)
        phone.expect_failure("net::ERR")
    expect(phone.find(".state")).to_have_text("Reconnecting")
    with Rig(tmp_path, port=rig.port):
        expect(phone.control("New game")).to_be_visible()
        phone.tap("table.resume")
        expect(phone.text("table.resume-or-new")).to_have_count(0)
        expect(phone.points).to_have_text(["1", "0"])
        phone.page.close()


def test_a_stalled_stream_is_noticed_and_the_page_catches_up(rig, new_phone, monkeypatch):
    flowing, stalled = Streams.events, []

    def first_one_stalls(*arguments, **named):
        events = flowing(*arguments, **named)
        if stalled:
            return events
        stalled.append(events)
        return (b": the socket stays open\n\n" if number else event for number, event in enumerate(events))

    monkeypatch.setattr(Streams, "events", first_one_stalls)
    rig.start("bubble-bomb", 2)
    phone = new_phone(rig.port)
    phone.page.clock.install()
    phone.open()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 1)
    boom_by_hand(rig, 2)
    expect(phone.points).to_have_text(["0", "0"])
    phone.page.clock.run_for(7000)
    expect(phone.points).to_have_text(["0", "1"])
    phone.page.close()


def test_a_boom_is_a_photo_finish_whose_picture_only_joined_phones_get(rig, phone, new_phone):
    rig.start("bubble-bomb", family(rig, 2))
    tv = new_phone(rig.port, size=TV).watch(rig.watch_code).open("tv")
    rig.play(
        rig.script(3), until=lambda view: view.play.latest and len(view.play.latest[-1].photo_finish) == 2
    )
    behind_ms = rig.view.play.latest[-1].photo_finish[1].behind_ms
    for screen in (phone, tv):
        expect(screen.find(".lane b")).to_have_text(["First!", re.compile(r"^\+[\d.]+ ms$")])
        expect(screen.find(".finish")).to_be_in_viewport(ratio=1)
    assert abs(float(phone.find(".lane b").last.inner_text()[1:-3]) - behind_ms) <= 0.5
    expect(phone.find(".finish img")).to_have_js_property("naturalWidth", 320)
    expect(tv.find(".finish img")).to_have_count(0)
    expect(tv.find(".shared .piece")).not_to_have_count(0)
    assert tv.find("main").evaluate("(main) => main.scrollHeight <= main.clientHeight + 1")
    tv.page.close()


def test_the_state_shows_a_hand_over_the_table_and_the_rules_fit_one_screen(rig, phone):
    rig.start("bubble-bomb", 2)
    rig.play(rig.script(), until=lambda view: view.camera == "hand")
    phone.tap("tab.rules")
    expect(phone.find(".state")).to_have_text("Hand over the table")
    expect(phone.find(".aid li").last).to_be_in_viewport(ratio=1)


def test_a_key_is_a_buzzer_and_shown_as_less_exact(rig, phone):
    rig.start("bubble-bomb", 2)
    script, boom = ready_to_buzz(rig)
    show(phone, "buzzers")
    phone.tap("pair.phone")
    show(phone, "", ".buzzer")
    with phone.page.expect_response("**/api/commands?*"):
        phone.page.keyboard.press("al"[boom.seat - 1])
    rig.play(script, until_s=boom.at_s + 2)
    expect(phone.points.nth(boom.seat - 1)).not_to_have_text("0")
    expect(phone.text("boom.inexact")).to_be_visible()


def test_my_seat_has_one_big_buzzer(rig, phone):
    rig.start("bubble-bomb", 2)
    script, boom = ready_to_buzz(rig)
    show(phone, "buzzers")
    phone.tap("pair.phone")
    phone.tap("tab.table")
    phone.find(".score").nth(boom.seat - 1).click()
    expect(phone.find(".mine > b")).to_have_text("0 points")
    with phone.page.expect_response("**/api/commands?*"):
        phone.find(".buzzer").tap()
    rig.play(script, until_s=boom.at_s + 2)
    expect(phone.find(".mine > b")).to_have_text(re.compile("^[123] point"))


def test_a_double_tap_undoes_one_move(rig, phone):
    rig.start("bubble-bomb", 2)
    for _ in range(3):
        boom_by_hand(rig, 1)
    expect(phone.points).to_have_text(["3", "0"])
    phone.page.clock.install()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 1)
    phone.tap("table.undo")
    # The hard case: the answer to the first tap is already on the screen.
    expect(phone.points).to_have_text(["2", "0"])
    phone.page.clock.run_for(200)
    phone.find(".undo").dispatch_event("click")
    phone.page.clock.resume()
    show(phone, "moves", ".lines")
    assert rig.view.play.scores == (2, 0)


def test_an_earlier_move_is_corrected_and_the_scores_follow_with_the_original_kept(rig, phone):
    rig.start("bubble-bomb", family(rig, 2))
    for seat in (1, 2, 2):
        boom_by_hand(rig, seat)
    phone.tap("tab.moves")
    phone.find(".lines button", has_text="Mia").click()
    phone.control("Two bombs").click()
    phone.control("Papa").click()
    phone.tap("done")
    expect(phone.points).to_have_text(["0", "4"])
    expect(phone.find(".lines s", has_text="Mia")).to_have_count(1)

    phone.find(".lines button").first.click()
    phone.tap("moves.strike-out")
    expect(phone.points).to_have_text(["0", "3"])
    phone.tap("moves.adjust")
    for _ in range(2):
        phone.tap("moves.more", name="Mia")
    phone.tap("save")
    expect(phone.points).to_have_text(["2", "3"])


def test_two_phones_that_add_the_same_point_add_one(rig, phone):
    rig.start("bubble-bomb", family(rig, 2))
    phone.tap("tab.moves")
    phone.tap("moves.adjust")
    phone.tap("moves.more", name="Mia")
    rig.change(Adjust, seat=1, points=1)
    expect(phone.points).to_have_text(["1", "0"])
    phone.expect_failure(409)
    phone.tap("save")
    expect(phone.find("dialog .refusal")).to_contain_text("moved on")
    assert rig.view.play.scores == (1, 0)


def test_a_phone_speaks_only_once_it_opts_in_and_falls_silent_at_an_undo(rig, new_phone):
    rig.start("bubble-bomb", family(rig, 2))
    phone = new_phone(rig.port, language="de").join(rig.code)
    boom_by_hand(rig, 1)
    expect(phone.points).to_have_text(["1", "0"])
    assert phone.page.evaluate("spoken") == []
    show(phone, "sound")
    phone.tap("sound.phone")
    show(phone, "")
    for _ in range(2):
        boom_by_hand(rig, 2)
    expect(phone.points).to_have_text(["1", "2"])
    rig.change(Undo)
    expect(phone.points).to_have_text(["1", "1"])
    phone.page.evaluate("finishSpeaking()")
    _hello, (language, sentence), cancelled, *later = phone.page.evaluate("spoken")
    assert (language, "Papa" in sentence, "Punkt" in sentence) == ("de", True, True)
    assert cancelled == ["cancelled", sentence]
    assert sentence not in [text for _, text in later]


def test_the_tables_speaker_is_set_from_the_phone(rig, phone):
    show(phone, "sound")
    phone.control("Deutsch").click()
    expect(phone.control("Deutsch")).to_have_attribute("aria-pressed", "true")
    phone.tap("sound.level.off")
    expect(phone.control("Off")).to_have_attribute("aria-pressed", "true")
    assert (rig.speaker.volume, rig.view.spoken_language) == (0, "de")


def test_each_phone_has_its_own_language_and_remembers_it(rig, phone):
    rig.start("bubble-bomb", 2)
    phone.tap("tab.more")
    phone.control("Deutsch").click()
    phone.control("Tisch").click()
    expect(phone.find(".score .name")).to_have_text(["Platz 1", "Platz 2"])
    phone.page.reload()
    expect(phone.find("html[lang=de] .score .name")).to_have_text(["Platz 1", "Platz 2"])


def test_a_tap_on_a_tab_counts_though_a_game_starts_under_the_finger(rig, phone):
    phone.control(phone.says("tab.more")).hover()
    phone.page.mouse.down()
    rig.start("bubble-bomb", 2)
    expect(phone.control(phone.says("tab.rules"))).to_be_visible()
    phone.page.mouse.up()
    expect(phone.find("main")).to_have_attribute("data-screen", "more")

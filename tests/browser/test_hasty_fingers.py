"""Held and doubled taps, two phones at once, and the Back button."""

import pytest
from playwright.sync_api import expect

from tests.browser.tour import family, show, without_devices
from tests.service.rig import Rig
from web.commands import Adjust, DeleteMatch, DeletePlayer, EndEarly, Enter, RenewCode, SavePlayer


def no_camera_bomb(rig, points):
    without_devices(rig)
    rig.start("bubble-bomb", family(rig, 3))
    rig.change(Adjust, seat=1, points=points)


def touch(phone, control):
    """Puts a finger down, and returns what lifts it."""
    box, session = control.bounding_box(), phone.context.new_cdp_session(phone.page)
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    return lambda: session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def buzz(phone, seat):
    with phone.page.expect_response("**/api/commands?*"):
        phone.find(".buzzer").nth(seat - 1).tap()


def test_a_boom_that_is_held_or_tapped_twice_is_one_question_that_waits(rig, phone):
    phone.page.set_viewport_size({"width": 390, "height": 844})
    no_camera_bomb(rig, 8)
    buzzer = phone.find(".buzzer").first
    place = buzzer.bounding_box()
    with phone.page.expect_response("**/api/commands?*"):
        lift = touch(phone, buzzer)
    rig.wait(0.5)
    question = phone.find("[data-kind=question]")
    expect(question).to_contain_text("Mia buzzed")
    lift()
    buzz(phone, 1)
    rig.wait(10)
    assert buzzer.bounding_box() == pytest.approx(place, abs=3)
    expect(phone.find(".celebration, .countdown")).to_have_count(0)
    expect(phone.control("One bomb")).to_have_count(1)
    phone.control("False Boom").click()
    expect(question).to_have_count(0)
    rig.wait(1)
    assert ([prompt.kind for prompt in rig.view.play.prompts], rig.view.play.scores) == (["foul"], (8, 0, 0))


def test_two_who_buzz_together_are_each_asked_about_and_make_a_line_each(rig, phone):
    no_camera_bomb(rig, 1)
    for seat in (2, 3):
        buzz(phone, seat)
    rig.wait(1)
    for name, verdict in (("Papa", "One bomb"), ("Oma Hannelore", "Two bombs")):
        phone.find("[data-kind=question]", name).get_by_role("button", name=verdict).click()
    expect(phone.points).to_have_text(["1", "1", "2"])
    expect(phone.find(".steps")).to_contain_text("Flip both bombs")
    phone.tap("tab.moves")
    expect(phone.find(".lines li")).to_have_count(3)


@pytest.mark.parametrize("later_s", [0.3, 9])
def test_a_true_boom_after_a_false_one_is_asked_about_too(rig, phone, later_s):
    no_camera_bomb(rig, 1)
    buzz(phone, 2)
    rig.wait(later_s)
    buzz(phone, 3)
    rig.wait(1)
    phone.find("[data-kind=question]", "Papa").get_by_role("button", name="False Boom").click()
    expect(phone.find("[data-kind=question]", "Papa")).to_have_count(0)
    rig.wait(1)
    phone.find("[data-kind=question]", "Oma Hannelore").get_by_role("button", name="One bomb").click()
    expect(phone.points).to_have_text(["1", "0", "1"])


def test_a_name_and_a_head_start_count_as_soon_as_they_are_changed(rig, phone):
    no_camera_bomb(rig, 1)
    show(phone, "players")
    phone.control("Mia").click()
    phone.find("dialog input").fill("Mimi")
    phone.text("players.head-start").click()
    phone.control("500 ms").click()
    phone.tap("save")
    expect(phone.find("dialog")).to_be_hidden()
    show(phone, "", ".buzzer")
    buzz(phone, 2)
    rig.wait(0.2)
    buzz(phone, 1)
    rig.wait(1.5)
    expect(phone.find("[data-kind=question]")).to_contain_text("Mimi buzzed")
    assert any("Mimi" in said for said in rig.speaker.said)


def test_a_control_that_appears_under_a_finger_does_not_act(rig, phone):
    def boom():
        rig.change(Enter, form="one-bomb", picks={"seat": ["1"]})

    rig.start("bubble-bomb", 2)
    boom()
    undo = phone.find(".undo")
    undo.hover()
    lift = touch(phone, undo)
    boom()
    expect(phone.points).to_have_text(["2", "0"])
    expect(phone.find("[data-fresh]")).to_have_count(0)
    lift()
    # A finger that was on its way lands just after the change.
    phone.page.clock.install()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 1)
    boom()
    expect(phone.points).to_have_text(["3", "0"])
    touch(phone, undo)()
    phone.page.clock.resume()
    undo.click()
    expect(phone.points).to_have_text(["2", "0"])
    assert [line.kind for line in rig.service.match_log(rig.view.play.id, "en").lines].count(
        "retraction"
    ) == 1


def test_keys_buzz_only_where_the_game_is_shown(rig, phone):
    no_camera_bomb(rig, 1)
    show(phone, "rules", ".aid")
    phone.page.keyboard.press("a")
    show(phone, "", ".buzzer")
    with phone.page.expect_response("**/api/commands?*"):
        phone.page.keyboard.press("l")
    rig.wait(1)
    assert [prompt.seat for prompt in rig.view.play.prompts] == [2]


def test_players_are_edited_on_two_phones_and_during_a_match(rig, phone):
    rig.start("bubble-bomb", family(rig, 2))
    show(phone, "players")
    phone.control("Mia").click()
    phone.find("dialog input").fill("Mia Sophie Charlot👨‍👩‍👧‍👦👩🏽‍🚀🎈")
    rig.do(SavePlayer("mia", "Mia", "fox", "orange", 500))
    phone.tap("save")
    expect(phone.find(".row", "Sophie")).to_contain_text("500 ms")
    mia = rig.view.play.players[0]
    assert (mia.name, mia.head_start_ms) == ("Mia Sophie Charlot👨‍👩‍👧‍👦👩🏽‍🚀", 500)

    phone.control("Ben").click()
    expect(phone.find("dialog")).to_be_visible()
    rig.do(DeletePlayer("ben"))
    expect(phone.find("dialog")).to_be_hidden()
    expect(phone.control("Ben")).to_have_count(0)

    phone.tap("players.new")
    chosen = phone.find(".swatch[aria-pressed=true]")
    expect(chosen).to_have_text(["🐼", "Blue"])
    rig.do(SavePlayer("zoe", "Zoë", "panda", "blue"))
    expect(chosen).to_have_text(["🦁", "Yellow"])


def test_history_follows_other_phones_and_what_ends_the_running_game_asks_first(rig, phone):
    oldest, older = rig.start("bubble-bomb", 2), rig.start("bubble-bomb", 3)
    running = rig.start("quanto", family(rig, 2))
    show(phone, "history")
    expect(phone.find(".menu li")).to_have_count(3)
    rig.do(DeleteMatch(oldest))
    expect(phone.find(".menu li")).to_have_count(2)
    for path, button in (
        (f"match/{older}", "table.resume"),
        (f"match/{running}", "history.delete"),
        ("more", "more.put-away"),
    ):
        show(phone, path)
        phone.tap(button)
        expect(phone.find("dialog")).to_contain_text("Quanto is being played right now, by Mia and Papa.")
        phone.tap("cancel")
    assert rig.view.play.id == running


def test_records_follow_other_phones(rig, phone):
    show(phone, "history/records", ".message")
    match = rig.start("bubble-bomb", family(rig, 2))
    rig.change(Adjust, seat=2, points=1)
    rig.change(EndEarly)
    expect(phone.find(".seat .name")).to_have_text(["Papa", "Mia"])
    rig.start("quanto", 2)
    rig.do(SavePlayer("papa", "Daddy", "frog", "green"))
    expect(phone.find(".seat .name")).to_have_text(["Daddy", "Mia"])
    rig.do(DeleteMatch(match))
    expect(phone.text("history.no-records")).to_be_visible()


def test_back_leaves_the_join_screen_behind_and_closes_only_the_sheet(rig, new_phone):
    phone = new_phone(rig.port).open("more")
    screen = phone.find("main")
    phone.tap("tab.join")
    phone.find("#code").fill(rig.code)
    phone.page.keyboard.press("Enter")
    expect(screen).to_have_attribute("data-screen", "table")
    phone.page.go_back()
    expect(screen).to_have_attribute("data-screen", "more")

    phone.tap("players.title")
    phone.tap("players.new")
    expect(phone.find("dialog")).to_be_visible()
    phone.page.go_back()
    expect(phone.find("dialog")).to_be_hidden()
    expect(screen).to_have_attribute("data-screen", "players")
    phone.tap("players.new")
    phone.tap("close")
    phone.page.go_back()
    expect(screen).to_have_attribute("data-screen", "more")

    rig.do(RenewCode())
    expect(phone.find("[data-code=signed-out]")).to_contain_text("new code")
    phone.page.close()


def test_only_the_moment_of_switching_off_says_to_pull_the_plug(tmp_path, new_phone):
    with Rig(tmp_path, can_shut_down=True) as rig:
        phone = new_phone(rig.port).join(rig.code)
        phone.expect_failure("net::ERR")
        phone.tap("tab.more")
        phone.tap("off.title")
        phone.find("dialog .primary").click()
        expect(phone.text("off.unplug")).to_be_visible()
    expect(phone.find(".state")).to_have_text("Reconnecting")
    with Rig(tmp_path, port=rig.port):
        expect(phone.find("main")).to_have_attribute("data-screen", "table")
        phone.page.go_back()
        expect(phone.find("main")).to_have_attribute("data-screen", "more")
        phone.open("off")
        expect(phone.find("main")).to_have_attribute("data-screen", "table")
        phone.page.close()

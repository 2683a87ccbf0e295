"""The computer's seat and hints on the phone."""

from functools import partial

import pytest
from playwright.sync_api import expect

from companion.simulation.trial import through_pixels
from companion.table.answer_cards import HELP, NO, YES
from tests.browser.phone import TV
from tests.match.opposite import Opposite
from tests.service.rig import Rig


class AtTheTable(Opposite):
    """It plays at a running table, and answers with the printed cards."""

    def __init__(self, rig, seed, camera):
        super().__init__(rig.state.current.header.setup, seed, camera, mislays=0.2)
        self.rig, self.match, self.start_ns = rig, rig.state.current.match, rig.now_ns
        self.on_prompt, self.by_card = lambda prompt: None, []

    def see(self, sighting):
        self.rig.see(sighting.reading, self.start_ns + sighting.at_ns)
        # The film's time stands still while the computer thinks.
        self.rig.state.thinker(int).result()

    def outlook(self):
        return self.rig.table.snapshots.latest.match.outlook

    def answer(self, prompt, action, picks=None):
        self.on_prompt(prompt)
        self.wait(1.0)
        self.show(YES if action == prompt.actions[0].id else NO)
        self.by_card.append(action)

    def do_as_told(self, prompt):
        self.on_prompt(prompt)
        super().do_as_told(prompt)

    def show(self, card):
        self.script.show(1, card, "seat1.field2", 7)
        self.wait(0.2)


def shows(phones, prompt):
    for phone in phones:
        expect(phone.find(f"[data-code={prompt.code}]")).to_be_visible()


@pytest.mark.long
def test_a_filmed_game_against_the_computer_needs_no_tap_after_its_start(rig, phone, new_phone):
    phone.open("start/bohnanza")
    for key in ("start.guest", "computer.add", "computer.level.fair"):
        phone.tap(key)
    phone.control("Starter game").click()
    phone.find("fieldset", "How long?").get_by_role("button").nth(1).click()
    phone.tap("start.go")
    expect(phone.find(".score .name")).to_have_text(["Seat 1", "Robo"])
    television = new_phone(rig.port, size=TV, language="de").watch(rig.watch_code).open("tv")
    bot = AtTheTable(rig, 3, through_pixels)
    bot.on_prompt = partial(shows, (phone, television))

    bot.play(until=lambda: bot.world.state.dealt)
    bot.wait(2.0)
    bot.show(HELP)
    bot.wait_for("hint")
    expect(phone.find("[data-code=hint]")).to_contain_text("on field 1. That field is still empty.")
    expect(phone.find("[data-zone='seat1.row'] .piece").first).to_have_class("piece meant")
    assert any("That field is still empty." in text for text in rig.speaker.said)

    bot.play()
    bot.wait(12.0)
    true = bot.coach.rules.scores(bot.world.state)
    expect(phone.find(".celebration")).to_be_visible()
    expect(phone.points).to_have_text([str(score) for score in true])
    assert {"accept-trade", "decline-trade"} <= set(bot.by_card)
    assert not any(entry.is_foul for entry in bot.match.ledger.entries)
    phone.tap("review.title")
    expect(phone.find(".review")).to_have_count(1)
    assert phone.audit() == []


@pytest.mark.long
def test_with_no_camera_it_is_told_its_cards_and_a_secret_hint_stays_on_one_phone(tmp_path, new_phone):
    def tap_cards(*names, scope=".dock"):
        for name in names:
            phone.find(f"{scope} .choices.many").get_by_role("button", name=name, exact=True).click()

    with Rig(tmp_path, camera=False) as rig:
        rig.start("quanto", ["", "computer:strong"])
        phone, other = (new_phone(rig.port).join(rig.code) for _ in range(2))
        tap_cards("12", "12", "11", "9")
        phone.control("Add cards to the display").click()
        tap_cards("3", "4", "12", "12", scope="dialog")
        phone.tap("done")

        phone.tap("hint.ask", name="Seat 1")
        tap_cards("7", scope="dialog")
        phone.tap("done")
        expect(phone.find("dialog [data-code=hint]")).to_contain_text("7")
        assert "Play your 7" in phone.page.evaluate("spoken.at(-1)[1]")
        assert (rig.view.play.prompts, other.find("[data-code=hint]").count()) == ((), 0)
        assert phone.audit() == []
        phone.tap("close")

        phone.control("Discard").click()
        tap_cards("10", scope="dialog")
        phone.tap("done")
        expect(phone.find("[data-code=computer-move] .fix").first).to_be_visible()
        assert phone.audit() == []
        phone.control("It is laid").click()
        expect(phone.find(".latest")).to_contain_text("Robo")
        expect(phone.find("[data-zone='seat2.hand'] .piece")).to_have_count(3)
        for each in (phone, other):
            each.page.close()

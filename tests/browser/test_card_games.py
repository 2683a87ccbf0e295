"""Bohnanza and Quanto on the phone."""

import pytest
from playwright.sync_api import expect

from companion.games.shelf import GAME_IDS
from tests.browser.tour import family, foul_with_a_picture, script_with_fouls, show
from tests.builtin.bohnanza.looks import Viewing
from tests.referee.test_turns import up_to_the_last_card
from tests.service.rig import FPS, Rig


def texts(numbers):
    return [str(number) for number in numbers]


def test_bohnanza_through_a_foul_a_question_and_an_undo(rig, phone, new_phone):
    rig.start("bohnanza", family(rig, 3))
    rig.play(script_with_fouls(rig), until=foul_with_a_picture, fps=4)
    foul = next(prompt for prompt in rig.view.play.prompts if prompt.kind == "foul")
    card = phone.find("[data-kind=foul]")
    expect(card.locator("p")).to_have_text(foul.text)
    expect(card.locator(".place small").first).to_have_text(foul.fixes[0].source)
    expect(card.locator(".target .piece").first).to_have_attribute("alt", foul.fixes[0].piece.label)
    expect(card.locator(".fix").first).to_be_in_viewport(ratio=1)
    expect(phone.find(".state")).to_have_text("Table does not match")

    phone.find("[data-action^=let-stand]").first.click()
    expect(phone.find(f"[data-code={foul.code}]")).to_have_count(0)
    head = rig.view.play.head
    phone.tap("table.undo")
    phone.find("[data-code=undone] [data-action=as-it-lies]").click()
    assert rig.view.play.head > head
    question = phone.find("[data-kind=question]")
    expect(question.locator(".primary")).to_contain_text("my guess")
    expect(card).to_have_count(0)
    assert phone.audit() == []
    before = rig.view.play.scores
    question.locator("[data-action=set-score]").click()
    phone.control("Papa").click()
    phone.control(str(before[1] + 2)).click()
    phone.tap("done")
    expect(phone.points).to_have_text(texts((before[0], before[1] + 2, before[2])))

    # One phone is still thinking when the other answers.
    other = new_phone(rig.port, language="de").join(rig.code)
    other.find("[data-action=set-score]").click()
    expect(other.find("dialog")).to_be_visible()
    question.locator(".primary").click()
    expect(other.find("dialog")).to_be_hidden()
    expect(question).to_have_count(0)

    other.tap("table.undo")
    expect(phone.points).to_have_text(texts(before))
    other.page.close()


def test_bohnanza_shows_whose_turn_it_is_and_what_is_buried(rig, phone):
    def buried(view):
        return [piece for zone in view.play.board.zones for piece in zone.pieces if piece.buried]

    rig.start("bohnanza", family(rig, 3))
    rig.play(rig.script(1, fouls=False), until=buried, fps=4)
    play = rig.view.play
    zone = next(zone for zone in play.board.zones if any(piece.buried for piece in zone.pieces))
    expect(phone.find(".score.turn .name")).to_have_text(play.players[play.board.active_seat - 1].name)
    phone.find(".score").nth(zone.seat - 1).click()
    expect(phone.find(f".close-up [data-zone='{zone.name}'] small")).to_have_text(zone.note)
    expect(phone.find(".close-up .buried").first).to_have_attribute(
        "alt", f"{buried(rig.view)[0].label}, covered"
    )


def test_bohnanzas_levels_are_offered_as_steps_up(rig, phone):
    steps = next(game for game in rig.service.games("en") if game.id == "bohnanza").steps_up
    show(phone, "start/bohnanza")
    for _ in range(3):
        phone.tap("start.guest")
    for step in (steps[-1], steps[1]):
        phone.control(step.label).click()
    phone.tap("start.go")
    expect(phone.points).to_have_count(3)
    assert (rig.view.play.options["level"], rig.view.play.options["deck"]) == (2, "first")
    rig.play(rig.script(1, fouls=False), until=lambda view: view.play.winners, fps=2)
    phone.tap("table.step-up", label=steps[2].label)
    expect(phone.find(".celebration")).to_have_count(0)
    assert rig.view.play.options["level"] == 3


def test_a_phone_follows_quanto_with_partners_to_its_end(rig, phone):
    rig.start("quanto", family(rig, 4), {"partners": True})
    script = rig.script(1, fouls=False)
    rig.play(script, until=lambda view: any(hint.pieces for hint in view.play.board.hints), fps=4)
    board = rig.view.play.board
    display = next(zone for zone in board.zones if zone.name == "display")
    expect(phone.find("[data-zone=display] .piece")).to_have_count(len(display.pieces))
    hint = next(hint for hint in board.hints if hint.pieces)
    phone.text("table.hints").click()
    phone.control(hint.label).click()
    expect(phone.find("dialog .piece")).to_have_count(len(hint.pieces))

    rig.play(script, until=lambda view: view.play.winners, fps=4)
    expect(phone.points).to_have_text(texts(script.scores))
    teams = [sum(script.scores[0::2]), sum(script.scores[1::2])]
    expect(phone.find(".team b")).to_have_text(texts(teams))
    winners = "Mia and Oma Hannelore" if teams[0] > teams[1] else "Papa and Ben"
    expect(phone.find(".celebration h2")).to_have_text(f"{winners} win!")
    expect(phone.find(".latest")).not_to_contain_text("so far")


def test_with_no_camera_quanto_is_entered_by_hand_and_a_wrong_sum_may_stand(tmp_path, new_phone):
    def enter(form_id, *cards):
        """Taps the cards with these names, field by field."""
        form = next(form for form in rig.service.forms(None, "en") if form.id == form_id)
        phone.control(form.title).click()
        for field, names in enumerate(cards):
            for name in names:
                phone.find("dialog fieldset").nth(field).get_by_role(
                    "button", name=name, exact=True
                ).first.click()
        phone.tap("done")

    with Rig(tmp_path, camera=False) as rig:
        rig.start("quanto", 2)
        phone = new_phone(rig.port).join(rig.code)
        expect(phone.find(".state")).to_have_text("No camera")
        enter("deal", ["3", "5", "9", "12"])
        expect(phone.find("[data-zone=display] .piece")).to_have_count(4)
        phone.expect_failure(422)
        enter("capture", ["7"], ["3", "5"])
        expect(phone.find("dialog .refusal")).to_contain_text("3 + 5 is 8, not 7")
        phone.tap("forms.let-stand")
        expect(phone.points).to_have_text(["3", "0"])
        expect(phone.find(".latest .mark")).to_have_text(["let stand", "by hand"])
        phone.page.close()


@pytest.mark.parametrize(
    ("game", "options"),
    [*((game, {}) for game in GAME_IDS), ("bohnanza", {"deck": "classic"}), ("quanto", {"partners": True})],
)
def test_the_rules_fit_one_screen_in_the_longer_language(rig, new_phone, game, options):
    rig.start(game, 4, options)
    phone = new_phone(rig.port, language="de").open("rules")
    expect(phone.find(".aid li")).to_have_text(list(rig.service.view("de").play.aid))
    assert (
        phone.page.evaluate("document.documentElement.scrollHeight") <= phone.page.viewport_size["height"] + 1
    )
    phone.page.close()


@pytest.mark.parametrize(
    ("missing", "answers"), [(None, ["game-over"]), ("mean.8", ["game-over", "scores-right"])]
)
def test_the_end_and_any_last_count_come_before_the_winner(rig, phone, missing, answers):
    rig.start("bohnanza", family(rig, 3))
    looks = [
        {zone: [card for card in cards if card != missing] for zone, cards in look.items()}
        for look in up_to_the_last_card()
    ]
    viewing = Viewing(looks)
    for frame in range(len(looks) * FPS):
        rig.see(viewing.reading(frame // FPS, frame / FPS))
    rig.wait(12)
    expect(phone.find("[data-action=still-playing]")).to_be_in_viewport(ratio=1)
    for action in answers:
        phone.find(f"[data-action={action}]").click()
    expect(phone.find(".prompt")).to_have_count(0)
    expect(phone.find(".confetti")).to_be_in_viewport()

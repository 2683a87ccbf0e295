"""The computer's seat under a camera: people lay its moves, rightly or not."""

from concurrent.futures import Future

import pytest
from msgspec.structs import replace

from companion.builtin.bohnanza.rules.moves import Deal, RunOut
from companion.builtin.quanto.rules.state import Capture
from companion.games.legal_moves import Transfer
from companion.log.ledger import Step
from companion.match.match import Match
from companion.simulation.script import Put
from companion.wording import Words
from tests.match.opposite import Opposite, new_match, with_computers

STARTER = {"starter": True}
WORDS = Words(names=["Mia", "Robo"])


def before_a_capture():
    """Robo holds two 7s, a 12 and an 11, and the display is 3, 4, 4 and 9."""
    bot = Opposite(with_computers("quanto", level="strong", first_seat=2), 1)
    bot.world.hands[2][:] = ["7.1", "7.2", "12.1", "11.1"]
    bot.fill_the_computers_hands()
    bot.lay([Transfer(card, "deck", "display") for card in ("3.1", "4.1", "4.2", "9.1")])
    bot.wait_for("computer-move")
    return bot


def onto_its_pile(bot, *cards):
    bot.lay([Transfer(card, "", "seat2.score") for card in cards])
    bot.wait(2.0)


def cards_of(bot):
    return bot.match.ledger.state.captured[1]


@pytest.fixture
def bot(monkeypatch):
    """Whatever the search has learnt, the move is 3 and 4 for a 7."""
    monkeypatch.setattr("companion.match.seat.thinking.choose", lambda *_: Capture(2, "7.1", ("3.1", "4.1")))
    return before_a_capture()


def test_its_open_hand_is_no_capture_and_another_copy_will_do(bot):
    prompt = bot.prompt("computer-move")
    assert WORDS(prompt.text) == "Robo takes 3 and 4 with the 7: 3 cards."
    assert [(fix.piece.face, WORDS(fix.target)) for fix in prompt.fixes] == [
        (card, "Robo's pile") for card in ("3.1", "4.1", "7.1")
    ]
    bot.wait(8.0)
    assert (bot.match.ledger.scores, bot.outlook().prompts) == ((0, 0), (prompt,))
    onto_its_pile(bot, "3.1", "4.2", "7.2")
    assert cards_of(bot) == ("3.1", "4.2", "7.2")


def test_a_wrong_card_is_kindly_corrected_and_nobodys_foul(bot):
    onto_its_pile(bot, "3.1", "9.1", "7.1")
    correction = bot.wait_for("computer-mislaid")
    assert bot.arrows(correction) == [("4.1", "display", "seat2.score"), ("9.1", "seat2.score", "display")]
    assert WORDS(correction.text).endswith("The 4 belongs here: Robo's pile.")
    bot.lay(bot.arrows(correction))
    bot.wait(2.0)
    assert cards_of(bot) == ("3.1", "4.1", "7.1")
    assert not [prompt for prompt in bot.heard if prompt.kind == "foul"]


def test_a_half_laid_move_is_finished_after_a_restart_and_said_again_after_an_undo(bot):
    before = dict(bot.where)
    onto_its_pile(bot, "7.1")
    bot.match = new_match(bot.setup, bot.match.ledger.entries)
    bot.wait(2.0)
    assert bot.arrows(bot.prompt("computer-move"))[0].piece == "3.1"
    onto_its_pile(bot, "3.1", "4.1")
    assert cards_of(bot) == ("3.1", "4.1", "7.1")
    bot.match.undo()
    bot.wait(4.0)
    assert [prompt.code for prompt in bot.outlook().prompts] == ["undone"]
    bot.carry({card: before[card] for card in ("3.1", "4.1", "7.1")})
    bot.wait_for("computer-move")
    assert bot.match.ledger.scores == (0, 0)


def test_it_remembers_a_card_that_no_longer_shows(bot):
    onto_its_pile(bot, "3.1", "4.1", "7.1")
    bot.carry({"12.1": None})
    bot.wait(3.0)
    hand = next(zone for zone in bot.outlook().board.zones if zone.name == "seat2.hand")
    assert {card.face for card in hand.pieces} == {"7.2", "11.1", "12.1"}


def test_a_card_that_leaves_its_pile_meanwhile_is_not_asked_back(bot):
    bot.lay([Transfer("9.5", "", "seat2.score")])
    bot.wait(2.0)
    bot.match = new_match(bot.setup, bot.match.ledger.entries)
    bot.wait(3.0)
    bot.lay([Transfer("9.5", "", "seat1.score")])
    onto_its_pile(bot, "3.1", "4.1", "7.1")
    assert cards_of(bot) == ("3.1", "4.1", "7.1")


def test_it_asks_for_a_card_that_nobody_drew_for_it():
    bot = Opposite(with_computers("quanto", first_seat=2), 1)
    last = bot.world.hands[2].pop()
    bot.play(until=lambda: bot.world.state.due == "play")
    bot.carry(dict.fromkeys(bot.lying_in("seat2.catch")[3:]))
    assert "Robo needs 1 more card" in WORDS(bot.wait_for("computer-hand").text)
    bot.carry({last: Put(last, "seat2.catch", 3)})
    bot.wait_for("computer-move")


def test_it_does_not_wait_for_ever_for_a_refill_that_was_forgotten():
    bot = Opposite(with_computers("quanto"), 1)
    bot.world.hands[2][:] = ["7.1", "7.2", "12.1", "11.1"]
    bot.fill_the_computers_hands()
    bot.lay([Transfer(card, "deck", "display") for card in ("3.1", "4.1", "4.2", "9.1")])
    bot.wait(2.0)
    bot.lay([Transfer(card, "", "seat1.catch") for card in ("9.1", "9.2")])
    bot.wait(15.0)
    assert [prompt.code for prompt in bot.outlook().prompts] == ["computers-turn", "refill"]
    bot.wait_for("computer-move", most_s=15)


def test_it_plants_the_card_that_lies_first_whatever_order_the_log_has():
    bot = Opposite(with_computers("bohnanza", first_seat=2), 1)
    rows = bot.moves.chance(bot.world.state, bot.world.hidden.deck).rows
    bot.match.ledger.record(Step(Deal((rows[0], rows[1][::-1]))))
    bot.make(None)
    assert bot.wait_for("computer-move").fixes[0].piece.face == rows[1][0]


def test_it_does_not_wait_for_a_card_of_a_deck_that_was_miscounted(monkeypatch):
    bot = Opposite(with_computers("bohnanza", options=STARTER | {"passes": 1}, first_seat=2), 1)
    # By the count, two cards are left after the deal. On the table there is one.
    start = replace(bot.world.state, lost_reveals=len(bot.world.hidden.deck) - 12)
    monkeypatch.setattr(type(bot.match.ledger.rules), "start", lambda _: start)
    bot.match = new_match(bot.setup)
    bot.make(None)
    while (prompt := bot.wait_for("computer-move", "for-computer")).code == "computer-move":
        bot.do_as_told(prompt)
    bot.lay([Transfer(bot.world.hidden.deck[0], "deck", "offer")])
    bot.carry({"deck": None})
    bot.wait_for("computer-move", "computer-offer", most_s=20)
    assert bot.match.ledger.step_of(bot.match.ledger.standing[-1].entry).move == RunOut()


def test_the_match_goes_on_while_it_thinks():
    bot = Opposite(with_computers("quanto", first_seat=2), 1)
    bot.match = Match(bot.match.header, think=lambda _work: Future())
    bot.play(until=lambda: bot.world.state.due == "play").fill_the_computers_hands()
    bot.wait_for("computer-thinks")
    bot.match.adjust(1, 2)
    bot.wait(3.0)
    assert (bot.match.ledger.scores, bot.prompt("computer-move")) == ((2, 0), None)


def test_a_recording_replays_to_the_same_log():
    bot = Opposite(with_computers("quanto", options=STARTER, level="fair"), 4, mislays=0.3)
    bot.play(until=lambda: bot.script.now_s > 30).wait(3.0)
    ledger = bot.match.ledger
    assert ledger.scores == bot.world.state.piles
    assert sum(done.entry.seat == 2 for done in ledger.standing) > 1
    again = new_match(bot.setup)
    for sighting in bot.sightings:
        again.see(sighting)
    assert again.ledger.entries == ledger.entries


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "players", "options", "computers"),
    [
        ("quanto", 4, {"partners": True}, (1, 4)),
        ("bohnanza", 2, {"level": 2}, (1,)),
        ("bohnanza", 2, {"hidden-hands": True, "forced-harvest": True, "third-field": True}, (2,)),
    ],
)
def test_whole_games_of_every_kind_are_exact(game, players, options, computers):
    bot = Opposite(with_computers(game, players, options, computers), 1, mislays=0.15).play()
    bot.wait(10.0)
    assert bot.match.ledger.scores == bot.coach.rules.scores(bot.world.state)
    assert bot.match.ledger.winners
    assert not any(entry.is_foul for entry in bot.match.ledger.entries)

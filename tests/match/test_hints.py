"""Hints give one good move and its reason, and no hidden card. The review finds a better move."""

from companion.games.legal_moves import Transfer
from companion.games.shelf import find_game, set_up
from companion.match.seat.review import review
from companion.match.seat.thinking import think_now
from companion.simulation.script import Put
from companion.table.answer_cards import HELP
from companion.wording import Words
from tests.match.opposite import Opposite, new_match

WORDS = Words(names=["Mia", "Ben"])


def asking():
    """The display is 4, 5, 12 and 12, and Mia has shown the Help card."""
    bot = Opposite(set_up("quanto", 2), 1)
    bot.lay([Transfer(card, "deck", "display") for card in ("4.1", "5.1", "12.1", "12.2")])
    bot.wait(2.0)
    bot.script.show(1, HELP, "seat1.quanto", 3)
    bot.wait(1.0)
    return bot


def test_a_card_that_the_camera_glimpses_in_a_hand_changes_no_hint():
    bot = asking()
    hint = bot.prompt("hint")
    assert WORDS(hint.text).startswith("Mia, is there a ")
    bot.script.hover(1, "seat1.catch", 2, 3.0, showing="9.r1")
    bot.wait(2.0)
    assert {WORDS(prompt.text) for prompt in bot.heard if prompt.code == "hint"} == {WORDS(hint.text)}


def test_cards_that_are_laid_out_for_a_hint_are_used_and_are_no_move():
    bot = asking()
    logged = len(bot.match.ledger.entries)
    bot.carry({"9.r1": Put("9.r1", "seat1.catch", 0), "11.1": Put("11.1", "seat1.catch", 2)})
    bot.wait(9.0)
    assert WORDS(bot.prompt("hint").text) == (
        "A hint for Mia: Play your rainbow 9 and take 5, 4, and 12. That wins you 4 cards."
    )
    bot.carry({"9.r1": None, "11.1": None})
    bot.wait(2.0)
    assert len(bot.match.ledger.entries) == logged
    bot.lay([Transfer(card, "", "seat1.catch") for card in ("4.1", "5.1", "12.1", "9.r1")])
    bot.wait(2.0)
    assert (bot.match.ledger.scores, bot.prompt("hint")) == ((4, 0), None)


def test_out_of_turn_it_says_whose_turn_it_is():
    match = new_match(set_up("quanto", 2))
    match.enter("deal", {"cards": ["4", "5", "12", "12"]})
    match.ask_for_hint(2)
    match.tick(0)
    assert [WORDS(prompt.text) for prompt in match.outlook().prompts] == ["Mia, play a card."]


def test_the_review_names_the_best_move_and_a_better_one_with_the_same_card():
    setup = set_up("quanto", 2)
    match = new_match(setup)
    match.enter("deal", {"cards": ["12", "12", "12", "5"]})
    match.enter("discard", {"card": ["12"]})
    match.enter("capture", {"card": ["12"], "taken": [f"12.{copy}" for copy in range(1, 5)]})
    mia, ben = review(find_game("quanto").coach(find_game("quanto"), setup), match.ledger, think_now)
    assert (mia.best, ben.better) == (None, None)
    assert WORDS(mia.better.text) == (
        "Mia discards the 12. Next time: Play your 12 and take 12, 12, and 12. That wins you 4 cards."
    )
    assert WORDS(ben.best.text).endswith("with the 12: 5 cards.")

import json
import tomllib
from pathlib import Path
from random import Random

import msgspec
import pytest

from companion.builtin.quanto.rules.engine import QuantoRules
from companion.builtin.quanto.rules.fouls import foul_in
from companion.builtin.quanto.rules.state import Capture, Deal, Discard, Move, Quanto, Recognise, Reveal
from companion.errors import CompanionError
from companion.games.game import IllegalMove
from companion.games.shelf import set_up
from companion.wording import Words
from tests.builtin.quanto.paper_game import PaperGame, may_capture

FIXTURES = Path(__file__).parents[3] / "fixtures" / "quanto"
EXAMPLES = tomllib.loads((FIXTURES / "examples.toml").read_text())["example"]
GAMES = sorted(FIXTURES.glob("game-*.json"))


def rules_for(players=4, *switches):
    return QuantoRules(set_up("quanto", players, dict.fromkeys(switches, True)))


def at_seat_one(rules, display, **fields):
    return msgspec.structs.replace(rules.start(), due="play", display=tuple(display), **fields)


def replayed(rules, moves):
    state = rules.start()
    for step in moves:
        state = rules.play(state, msgspec.convert(step["move"], Move))
        assert list(rules.scores(state)) == step["scores"], step
        assert state.unplayed + len(state.face_up) + sum(state.piles) == 110
    return state


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_example(example):
    rules = rules_for(4, *example.get("options", ()))
    held = {seat: Quanto(tile, tuple(cards)) for seat, tile, cards in example.get("quantos", ())}
    piles = tuple(example.get("before", (0, 0, 0, 0)))
    state = at_seat_one(rules, example["display"], piles=piles, quantos=tuple(map(held.get, range(1, 5))))
    move = msgspec.convert({"seat": 1, **example["move"]}, Move)
    if "piles" in example:
        assert list(rules.scores(rules.play(state, move))) == example["piles"]
        return
    with pytest.raises(IllegalMove) as refusal:
        rules.play(state, move)
    foul = refusal.value.foul
    assert (foul.code, foul.seat) == (example["foul"], 1)
    assert foul.fixes
    if "says" in example:
        assert Words()(foul.text) == example["says"]
    assert rules.play(state, move, let_stand=True).unplayed == state.unplayed - 1


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_stored_game_has_its_scores_after_every_move(path):
    game = json.loads(path.read_text())
    rules = rules_for(game["players"], *game["options"])
    assert list(rules.winners(replayed(rules, game["moves"]))) == game["winners"]


@pytest.mark.parametrize("seed", range(40))
def test_whole_games_agree_with_the_rules_on_paper_and_lose_no_card(seed):
    players = 2 + seed % 5
    partners, five, rainbow = players in (4, 6) and seed % 2, seed % 3 == 0, seed % 4 == 0
    paper = PaperGame(players, Random(seed), partners, 4 + five, rainbow).play()
    switches = {"partners": partners, "five-cards": five, "opening-rainbow": rainbow}
    rules = rules_for(players, *(name for name, on in switches.items() if on))
    state = replayed(rules, paper.moves)
    totals = {seat: sum(paper.scores[mate] for mate in paper.team(seat)) for seat in paper.seats}
    assert rules.winners(state) == tuple(seat for seat in totals if totals[seat] == max(totals.values()))
    assert sorted(state.display) == sorted(paper.display)


def test_captures_agree_with_brute_force():
    rules, random, legal = rules_for(), Random(1), 0
    small = [card for card in rules.variant.cards if card[:2] in ("1.", "2.", "3.", "4.", "5.", "6.", "7.")]
    for _ in range(2500):
        cards = random.sample(small, 7) + random.sample(
            ["joker.1", "joker.2", "9.1", "12.r1", "8.1", "10.1"], 3
        )
        card, *display = random.sample(cards, random.randint(3, 8))
        taken = random.sample(display, random.randint(1, min(5, len(display))))
        foul = foul_in(rules.variant, at_seat_one(rules, display), Capture(1, card, tuple(taken)))
        assert (foul is None) == may_capture(display, card, taken), (display, card, taken)
        legal += foul is None
    assert 250 < legal < 2250  # Both verdicts were tried often.


def test_a_chain_of_a_rainbow_two_and_a_three_says_what_is_due_at_each_step():
    rules = rules_for(2)
    state = at_seat_one(rules, ["9.1", "10.1", "11.1", "12.1"])
    chain = [
        (Discard(1, "2.r1"), "A rainbow! Seat 1, add a card from the deck to the display."),
        (Deal(("4.1",)), "A 2! Seat 1, play another card."),
        (Discard(1, "3.1"), "A 3! Seat 1, reveal 3 cards from the deck."),
        (Reveal(("1.1", "5.1", "8.1")), "Seat 1, play one of the revealed cards."),
        (Capture(1, "5.1", ("2.r1", "3.1")), "Seat 2, play a card."),
    ]
    for move, headline in chain:
        state = rules.play(state, move)
        assert Words()(rules.board(state).headline).startswith(headline)
    assert (state.display[-2:], state.hands, state.piles) == (("1.1", "8.1"), (4, 4), (3, 0))


def test_the_other_revealed_cards_cannot_be_taken_with_the_chosen_one():
    rules = rules_for(2)
    state = rules.play(at_seat_one(rules, ["9.1", "10.1", "11.1", "12.1"]), Discard(1, "3.1"))
    state = rules.play(state, Reveal(("5.1", "5.2", "8.1")))
    with pytest.raises(IllegalMove, match="not all in the display"):
        rules.play(state, Capture(1, "5.1", ("5.2",)), let_stand=True)


def test_only_a_captured_card_can_turn_out_to_be_an_unseen_one():
    rules = rules_for(2)
    state = rules.play(
        at_seat_one(rules, ["7.1", "5.1", "9.1", "3.1", "4.1"]), Capture(1, "7.2", ("7.1", "3.1", "4.1"))
    )
    after = rules.play(state, Recognise("7.2", "unseen"))
    assert (rules.scores(after), "7.2" in after.known) == ((4, 0), False)
    with pytest.raises(IllegalMove):
        rules.play(state, Recognise("5.1", "unseen"))


def test_the_helper_for_learners_lists_what_each_number_takes():
    rules = rules_for()
    hints = rules.board(at_seat_one(rules, ["2.1", "7.1", "9.1", "12.1"])).hints
    assert Words()(hints[8].text) == "The 9 could take 9 and 7 + 2."
    assert [piece.face for piece in hints[8].pieces] == ["9.1", "7.1", "2.1"]
    assert Words()(hints[4].text) == "Nothing here makes 5."


def test_the_helper_lists_only_numbers_that_the_deck_has():
    rules = rules_for(2, "starter")
    hints = rules.board(at_seat_one(rules, ["2.1", "7.1"])).hints
    assert [hint.label.values["number"] for hint in hints] == list(range(1, 9))


def test_partners_need_four_or_six():
    with pytest.raises(CompanionError, match="four or six players, not 5"):
        rules_for(5, "partners")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("cards = [{ number = 13, plain = 8 }]", r"cards\[0\]\.number"),
        ("cards = [{ number = 7, plain = 8 }, { number = 7, plain = 1 }]", "number 7 twice"),
        ("cards = [{ number = 7, plain = 8 }]", "has 10 cards, and the first deal needs 12"),
    ],
)
def test_a_wrong_deck_list_is_refused_with_the_reason(tmp_path, text, complaint):
    (tmp_path / "deck.toml").write_text(text)
    with pytest.raises(CompanionError, match=complaint):
        set_up("quanto", 2, deck_file=tmp_path / "deck.toml")

"""The computer as a player: what it may know, what it sees at once, and how it trades."""

from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

from companion.builtin.bohnanza.rules.moves import Swap, Trade
from companion.builtin.bohnanza.rules.state import Seat, State, Turn
from companion.builtin.quanto.rules.state import Capture, Discard, Quanto
from companion.computer.arena import new_world, play_out
from companion.computer.player import MOST_REFUSALS, Computer
from companion.computer.world import World
from companion.games.legal_moves import Offer
from companion.games.shelf import set_up


class Watched(Computer):
    def choose(self, *arguments):
        self.chosen.append(super().choose(*arguments))
        return self.chosen[-1]


@pytest.mark.parametrize(
    "setup",
    [set_up("quanto", 4, {"partners": True}), set_up("bohnanza", 3, {"deck": "classic"})],
    ids=lambda setup: setup.game,
)
def test_its_choice_is_the_same_whatever_the_hidden_cards_are(setup):
    computer, random, checked = Watched(setup), Random(2), 0
    moves, world = computer.moves, new_world(computer, random)
    moves.thinking_steps = 60
    for _ in islice(play_out(Computer(setup), world, ["random"] * setup.players, random), 0, 60, 7):
        if seat := moves.decider(world.state):
            other = moves.deal(world.state, {seat: world.hands[seat]}, random)
            assert other.hands != world.hands and other.deck != world.hidden.deck
            chosen = []
            for hidden in (world.hidden, other):
                computer.chosen, copy = [], World(moves, world.state, hidden, random)
                next(play_out(computer, copy, ["strong"] * setup.players, Random(3)))
                chosen.append(computer.chosen[0])
            assert chosen[0] == chosen[1]
            checked += 1
    assert checked >= 3


def quanto(**changes):
    computer = Computer(set_up("quanto", 2))
    return computer, replace(computer.moves.rules.start(), due="play", **changes)


def test_it_ranks_clearing_the_display_first_though_it_knows_only_part_of_its_hand():
    computer, state = quanto(display=("1.1", "9.1", "3.1", "7.1"))
    best, *others = computer.ranked(state, 1, ["10.1", "12.1"], Random(0))
    assert (type(best.choice), best.choice.card, len(best.choice.taken)) == (Capture, "10.1", 4)
    thrown_away = next(one for one in others if one.choice == Discard(1, "10.1"))
    assert best.lead - thrown_away.lead > 3
    assert [one.lead for one in others] == sorted((one.lead for one in others), reverse=True)


def test_with_its_last_card_it_banks_what_would_count_for_nobody():
    own = Quanto(9, ("4.1", "5.1", "8.1", "1.1"))
    computer, state = quanto(display=("9.2",), deck=0, hands=(1, 0), quantos=(own, None))
    move = computer.choose(state, 1, ["9.1"], "strong", Random(0))
    assert computer.moves.rules.play(state, move).piles == (6, 0)


def trading(**options):
    """Seat 1 has turned up a bean that seat 2 lacks for a Taler, and seat 2 holds one that seat 1 lacks."""
    computer, rows = Computer(set_up("bohnanza", 3, options)), not options
    seats = (
        Seat(fields=(("sour.1", "sour.2", "sour.3"), ("mean.1", "mean.2", "mean.3"))),
        Seat(row=("sour.4",) * rows, fields=(("broad.1", "broad.2"), ("mean.4", "mean.5"))),
        Seat(fields=(("stink.1",), ("mean.6",))),
    )
    turn = Turn(1, planted=1, revealed=2)
    return computer, State(seats, turn, dealt=True, offer=("broad.3",), in_hands=0 if rows else 2)


@pytest.mark.parametrize("strength", ["fair", "strong"])
def test_a_swap_that_pays_both_is_offered_from_either_side_and_accepted(strength):
    (computer, state), random = trading(), Random(0)
    offer = computer.choose(state, 1, (), strength, random)
    assert offer == Offer(Swap(1, "sour.4", 0, 2, "broad.3", 0), 2)
    assert computer.answer(state, offer, (), strength, random) == offer.move
    assert "broad.3" in repr(computer.propose(state, 2, (), strength, random))


def test_it_does_not_give_away_a_card_that_would_pay_it():
    computer, state = trading()
    state = state.with_seat(1, row=("sour.5",), fields=(state.seat(1).fields[0], ()))
    assert computer.answer(state, Offer(Trade(2, "sour.5"), 1), (), "strong", Random(0)) is None


def test_a_refused_offer_is_not_made_again_and_soon_it_stops_asking():
    (computer, state), refused = trading(), []
    while isinstance(choice := computer.choose(state, 1, (), "fair", Random(0), refused), Offer):
        assert choice not in refused
        refused.append(choice)
    assert 0 < len(refused) <= MOST_REFUSALS and choice.card == "broad.3"


def test_of_a_hidden_hand_it_asks_for_a_kind_and_gets_it_only_if_that_is_held():
    computer, state = trading(**{"hidden-hands": True})
    offer = computer.choose(state, 1, (), "fair", Random(0))
    assert offer.move.card.startswith("sour.?")
    assert computer.answer(state, offer, ["stink.2"], "fair", Random(0)) is None
    assert computer.answer(state, offer, ["sour.9"], "fair", Random(0)).card == "sour.9"


def test_a_card_that_is_offered_from_a_hidden_hand_is_not_imagined_in_the_deck_too():
    computer, state = trading(**{"hidden-hands": True})
    hidden = computer.moves.deal(state, {}, Random(0))
    world = World(computer.moves, state, hidden, Random(0))
    world.play(Trade(2, hidden.deck[0]))
    assert world.hidden.deck == [*hidden.hands[1], *hidden.deck[1:]] and not world.hands[1]

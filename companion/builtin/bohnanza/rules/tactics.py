"""What the computer knows of Bohnanza beyond its rules. Worths are in Talers."""

from functools import lru_cache
from itertools import groupby, islice

from companion.builtin.bohnanza.rules.decks import Bean
from companion.builtin.bohnanza.rules.fields import THIRD, has_room
from companion.builtin.bohnanza.rules.legal import BohnanzaMoves, to_plant
from companion.builtin.bohnanza.rules.moves import Harvest, Move, Plant, Swap, Trade
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    REVEALED_CARDS,
    Cards,
    Seat,
    State,
    deck_size,
)
from companion.games.legal_moves import MOST_CANDIDATES, Hand, Offer

# A run that is under way promises this share of its next Taler, and its last cards count for more.
HOPE, STEEPNESS = 0.8, 1.3
# A covered run counts for this share, and so does each card of a row against the one before it.
BURIED, LATER = 0.5, 0.6
ROW_AHEAD = 3
# In each turn that is left.
THIRD_FIELD_GAIN = 0.25
# With more turns than this to come, the end plays no part.
LONG_GAME_TURNS = 5

Runs = tuple[tuple[Bean, int], ...]
"""A field from the bottom up: each kind, and how many cards of it."""


class BohnanzaTactics(BohnanzaMoves):
    thinking_steps = 400

    def turns_ahead(self, state: State) -> int:
        return 2

    def worth(self, state: State, seat: int, hand: Hand) -> float:
        """What the fields promise with the waiting cards planted, and in part with the row's first ones."""
        player = state.seat(seat)
        if state.over:
            return player.talers
        turns, fields = self._turns_left(state), [self._runs(cards) for cards in player.fields]
        near = min(round(turns), LONG_GAME_TURNS)
        worth = player.talers + sum(_promise(runs, near) for runs in fields)
        for card in sorted(to_plant(state, seat), key=lambda card: not _grows(player, card)):
            worth += self._plant(fields, card, near)
        weight = min(turns, 1.0)
        for card in self.row(state, seat, hand)[:ROW_AHEAD]:
            weight *= LATER
            worth += weight * self._plant(fields, card, near)
        return worth + THIRD_FIELD_GAIN * turns * (len(fields) == THIRD)

    def candidates(self, state: State, seat: int, hand: Hand) -> list[Move]:
        """No cover without need, and no harvest for nothing unless a card needs the field."""
        player, found = state.seat(seat), dict[object, Move]()
        crowded = any(not has_room(player, bean_of(card)) for card in self.plantable(state, seat, hand))
        for move in self.legal(state, seat, hand):
            if isinstance(move, Plant):
                bean, cards = bean_of(move.card), player.fields[move.field - 1]
                if not cards or bean_of(cards[-1]) == bean or not has_room(player, bean):
                    found.setdefault((bean, cards), move)
            elif not isinstance(move, Harvest) or crowded or self._is_full(player.fields[move.field - 1]):
                found[move] = move
        return list(found.values())

    def candidate_offers(self, state: State, seat: int, hand: Hand) -> list[Offer[Move]]:
        """The seat asks only for what it grows, and gives only what the other has room for."""
        found: dict[object, Offer[Move]] = {}
        for offer in self.offers(state, seat, hand):
            gets = _who_gets_what(offer.move)
            if all((_grows if to == seat else has_room)(state.seat(to), bean) for to, bean in gets):
                found.setdefault((offer.to, *gets), offer)
        return list(islice(found.values(), MOST_CANDIDATES))

    def _turns_left(self, state: State) -> float:
        """For each seat. About two thirds of the cards come round again in a further pass."""
        passes = self.variant.passes - state.pile.pass_number
        cards = deck_size(self.variant, state)[1] + passes * self.variant.cards * 2 / 3
        return max(cards, 0) / (REVEALED_CARDS + DRAWN_CARDS) / len(self.seats)

    def _runs(self, cards: Cards) -> Runs:
        return tuple((self.variant.beans[bean], len(list(run))) for bean, run in groupby(cards, bean_of))

    def _is_full(self, cards: Cards) -> bool:
        bean, count = self._runs(cards)[-1]
        return count >= bean.pays[-1]

    def _plant(self, fields: list[Runs], card: str, turns: int) -> float:
        """Plant it where it does most good, and say how much."""
        bean = self.variant.beans[bean_of(card)]
        outcomes = [_planted(runs, bean, turns, self.variant.forced_harvest) for runs in fields]
        index = max(range(len(fields)), key=lambda index: outcomes[index][0])
        gain, fields[index] = outcomes[index]
        return gain


def _who_gets_what(move: Move) -> list[tuple[int, str]]:
    assert isinstance(move, Trade | Swap)
    back = [(move.other_seat, bean_of(move.other_card))] if isinstance(move, Swap) else []
    return [(move.seat, bean_of(move.card)), *back]


def _grows(player: Seat, card: str) -> bool:
    return any(cards and bean_of(cards[-1]) == bean_of(card) for cards in player.fields)


@lru_cache(maxsize=1 << 13)
def _promise(runs: Runs, turns: int) -> float:
    """What the runs pay, and a share of their next Taler that shrinks as the end comes near."""
    if not runs:
        return 0.0
    bean, count = runs[-1]
    paid, goal = bean.talers_for(count), next((cards for cards in bean.pays if cards > count), count + 1)
    start = max((cards for cards in bean.pays if cards <= count), default=0)
    share: float = ((count - start) / (goal - start)) ** STEEPNESS * HOPE * (1 - 0.5 ** (turns + 0.5))
    return paid + share * (bean.talers_for(goal) - paid) + BURIED * _promise(runs[:-1], turns)


@lru_cache(maxsize=1 << 14)
def _planted(runs: Runs, bean: Bean, turns: int, forced_harvest: bool) -> tuple[float, Runs]:
    """The gain, and the field afterwards. A run is harvested when it is full, or pays and is in the way."""
    before, talers, count = _promise(runs, turns), 0, 1
    while runs and runs[-1][0] != bean and (forced_harvest or runs[-1][1] >= runs[-1][0].first_pay):
        talers, runs = talers + runs[-1][0].talers_for(runs[-1][1]), runs[:-1]
    if runs and runs[-1][0] == bean:
        count, runs = runs[-1][1] + 1, runs[:-1]
    if count >= bean.pays[-1]:
        talers += bean.talers_for(count)
    else:
        runs = (*runs, (bean, count))
    return talers + _promise(runs, turns) - before, runs

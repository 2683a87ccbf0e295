"""What the computer knows of Quanto beyond its rules.

Gains and worths are in cards. Their values were fitted in games of `quick_move` against itself.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter

from companion.builtin.quanto.rules.cards import ANY, is_rainbow, look_of, number_of, numbers_of
from companion.builtin.quanto.rules.fouls import cards_with
from companion.builtin.quanto.rules.legal import Aim, QuantoMoves, aims, numbers_taken
from companion.builtin.quanto.rules.state import Bank, Capture, Discard, Move, Open, State
from companion.builtin.quanto.rules.sums import Numbers
from companion.games.legal_moves import MOST_CANDIDATES, Hand

# Of the ways to make one take, so many are looked at, and the biggest few are weighed.
WAYS, KEPT_WAYS = 12, 2
# What it is worth to keep a card for later. Each number above 4 makes more sums than the one before.
KEPT_JOKER, KEPT_RAINBOW, KEPT_SMALL, KEPT_A_NUMBER = 2.0, 0.6, 0.4, 0.16
# What a discard gains, by its number. Any other only feeds the next player.
DISCARD_GAINS, PLAIN_DISCARD = {1: 0.3, 2: 3.5, 3: 3.0}, -1.5
# Cards in a Quanto tie up the card that must bank them.
TIED_UP = 0.5
# How likely a Quanto is to be banked with no card for it in hand: at best, and with each card of the deck.
HOPE, HOPE_A_CARD = 0.6, 0.04
# With no more cards than this in the deck, the computer looks ahead to the game's end.
ENDGAME_DECK = 4

Option = tuple[float, str, Aim | None, Numbers]
"""What it gains at first sight, the card, its aim or None for a discard, and the numbers that it takes."""


class QuantoTactics(QuantoMoves):
    thinking_steps = 700

    def turns_ahead(self, state: State) -> int:
        return state.unplayed if state.deck <= ENDGAME_DECK else max(2, min(len(self.seats), 3))

    def worth(self, state: State, seat: int, hand: Hand) -> float:
        worth = state.piles[seat - 1] + _quanto_worth(state, seat, numbers_of(hand))
        return worth + (sum(map(_kept_worth, hand)) if state.deck else 0)

    def candidates(self, state: State, seat: int, hand: Hand) -> list[Move]:
        options = sorted(self._options(state, hand, KEPT_WAYS), key=itemgetter(0), reverse=True)
        return [_move(state, option) for option in options[:MOST_CANDIDATES]]

    def quick_move(self, state: State, seat: int, hand: Hand) -> Move | None:
        best = max(self._options(state, hand, 1), key=itemgetter(0), default=None)
        return best and _move(state, best)

    def _options(self, state: State, hand: Hand, ways: int) -> Iterator[Option]:
        display, open_aims = tuple(sorted(numbers_of(state.display))), aims(self.variant, state)
        choosing, own = state.due == "choose", state.quantos[state.turn - 1]
        for card in {look_of(card): card for card in (state.revealed if choosing else hand)}.values():
            played, rest = number_of(card), [number_of(other) for other in hand if other != card]
            spent = 0 if choosing or not state.deck else _kept_worth(card)
            base = _quanto_worth(state, state.turn, rest) - spent
            has_effect = played == 1 or (rest if played == 2 else played == 3 and state.deck)
            yield base + (DISCARD_GAINS[played] if has_effect else PLAIN_DISCARD), card, None, ()
            for aim in open_aims:
                for taken in _biggest_takes(aim, card, played, display)[:ways]:
                    cards = len(taken) + 1
                    if aim.kind is Capture:
                        gain = base + cards
                    elif own and aim.kind is Bank:
                        gain = cards + len(own.cards) - spent
                    else:
                        gain = base + cards * _banking_chance(state, aim.tile, rest) - TIED_UP
                    yield gain, card, aim, taken


def _move(state: State, option: Option) -> Move:
    _, card, aim, taken = option
    return aim.move(state.turn, card, cards_with(taken, state.display)) if aim else Discard(state.turn, card)


@cache
def _kept_worth(card: str) -> float:
    number = number_of(card)
    plain = KEPT_JOKER if number == ANY else KEPT_SMALL if number < 4 else KEPT_A_NUMBER * (number - 4)
    return plain + KEPT_RAINBOW * is_rainbow(card)


def _quanto_worth(state: State, seat: int, held: Sequence[int]) -> float:
    quanto = state.quantos[seat - 1]
    return len(quanto.cards) * _banking_chance(state, quanto.tile, held) if quanto else 0.0


def _banking_chance(state: State, tile: int, held: Sequence[int]) -> float:
    if state.due != "over" and (tile in held or ANY in held):
        return 1.0
    return float(HOPE * (1 - (1 - HOPE_A_CARD) ** (state.deck / len(state.hands))))


def _biggest_takes(aim: Aim, card: str, played: int, display: Numbers) -> tuple[Numbers, ...]:
    """`display` rises. What is too high to be taken is left out, so that the same few questions recur."""
    if aim.kind is Open and played and aim.tile - played not in display and ANY not in display:
        return ()
    rainbow = aim.kind is Capture and is_rainbow(card)
    highest = aim.tile or (0 if rainbow else played)
    return _biggest(aim, played, display[: bisect_right(display, highest)] if highest else display, rainbow)


@lru_cache(maxsize=1 << 15)
def _biggest(aim: Aim, played: int, display: Numbers, rainbow: bool) -> tuple[Numbers, ...]:
    # It leaves no card of its number behind, even where that is forgiven.
    found = numbers_taken(aim, played, display, rainbow=rainbow, lenient=False, most=WAYS)
    return tuple(sorted(found, key=len, reverse=True)[:KEPT_WAYS])

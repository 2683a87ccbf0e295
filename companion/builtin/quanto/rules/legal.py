"""Quanto's legal moves, and what each does on the table."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product
from typing import NamedTuple

from companion.builtin.quanto.rules.cards import ANY, is_rainbow, number_of, numbers_of
from companion.builtin.quanto.rules.data import NUMBERS
from companion.builtin.quanto.rules.fouls import quanto_of
from companion.builtin.quanto.rules.pieces import tile_id
from companion.builtin.quanto.rules.play import ACTION_DUE, carry_out
from companion.builtin.quanto.rules.state import (
    Action,
    Bank,
    Capture,
    Cards,
    Deal,
    Discard,
    Extend,
    Move,
    Open,
    Reveal,
    State,
    Take,
)
from companion.builtin.quanto.rules.sums import Numbers, groups, makes, takings
from companion.builtin.quanto.rules.variant import Variant
from companion.games.game import Rules
from companion.games.legal_moves import DECK, Hand, LegalMoves, Transfer, hand_of
from companion.table.pieces import BACK


class Aim(NamedTuple):
    """A kind of take that is open to a seat, whatever its cards."""

    kind: type[Take]
    tile: int = 0
    owner: int = 0
    for_partner: bool = False

    def move(self, seat: int, card: str, taken: Cards) -> Take:
        if self.kind is Capture:
            return Capture(seat, card, taken)
        if self.kind is Open:
            return Open(seat, card, taken, self.tile)
        return (Bank if self.kind is Bank else Extend)(seat, card, taken, self.owner)


def aims(variant: Variant, state: State) -> list[Aim]:
    seat = state.turn
    own = state.quantos[seat - 1]
    found = [Aim(Bank, own.tile, seat)] if own else [Aim(Open, tile) for tile in variant.free_tiles(state)]
    for owner in variant.team_of(seat):
        if quanto := state.quantos[owner - 1]:
            found.append(Aim(Extend, quanto.tile, owner, owner != seat))
    return [Aim(Capture), *found]


def numbers_taken(
    aim: Aim, played: int, display: Numbers, *, rainbow: bool, lenient: bool, most: int | None = None
) -> Iterator[Numbers]:
    """Each different choice from the display. With `most`, no sum is made in more ways than that."""

    def sums(numbers: Numbers, value: int) -> Iterator[Numbers]:
        return islice(takings(numbers, value), most)

    def captures() -> Iterator[Numbers]:
        for value in NUMBERS if played == ANY else (played,):
            same = () if lenient else (value,) * display.count(value)
            for taken in filter(None, (same + more for more in sums(_less(display, same), value))):
                if rainbow:
                    yield from ((*taken, extra) for extra in dict.fromkeys(_less(display, taken)))
                yield taken

    found: Iterable[Numbers] = ()
    if aim.kind is Capture:
        found = captures()
    elif aim.kind is Open:
        firsts = (number for number in dict.fromkeys(display) if makes((played, number), aim.tile))
        found = ((first, *more) for first in firsts for more in sums(_less(display, (first,)), aim.tile))
    elif (aim.kind is Bank or aim.for_partner) and makes((played,), aim.tile):
        found = sums(display, aim.tile)
    if aim.kind is Extend:
        rests = range(1, aim.tile) if played == ANY else (aim.tile - played,)
        found = chain(found, *(islice(groups(display, rest), most) for rest in reversed(rests)))
    seen: set[Numbers] = set()
    for taken in found:
        if (key := tuple(sorted(taken))) not in seen:
            seen.add(key)
            yield taken


def unseen_cards(variant: Variant, state: State, held: Hand = ()) -> list[str]:
    known = state.known.union(held)
    return [card for card in variant.cards if card not in known]


class QuantoMoves(LegalMoves[State, Move]):
    def __init__(self, rules: Rules[State, Move], variant: Variant) -> None:
        super().__init__(rules, variant.seats)
        self.variant = variant

    def decider(self, state: State) -> int | None:
        return state.turn if state.due in ACTION_DUE else None

    def legal(self, state: State, seat: int, hand: Hand | None = None) -> Iterator[Action]:
        """The cards that a move takes come in no special order."""
        if seat != self.decider(state):
            return
        cards = state.revealed if state.due == "choose" else self.unseen(state) if hand is None else hand
        yield from (Discard(seat, card) for card in cards)
        display, lenient = numbers_of(state.display), self.variant.lenient
        for card, aim in product(cards, aims(self.variant, state)):
            for taken in numbers_taken(
                aim, number_of(card), display, rainbow=is_rainbow(card), lenient=lenient
            ):
                yield from (aim.move(seat, card, copies) for copies in _copies(taken, state.display))

    def transfers(self, before: State, move: Move, after: State) -> list[Transfer]:
        seat, moved = before.turn, []
        if isinstance(move, Deal | Reveal):
            zone = "display" if isinstance(move, Deal) else "reveal"
            moved = [Transfer(card, DECK, zone) for card in move.cards]
        elif isinstance(move, Action):
            seat, moved = move.seat, _of_action(before, move)
        if isinstance(move, Action) or not before.payers:
            moved += (Transfer(BACK, f"seat{payer}.score", f"seat{seat}.score") for payer in after.payers)
        if (before.revealed or before.waiting) and not (after.revealed or after.waiting):
            played = move.card if isinstance(move, Action) else ""
            joining = (card for card in before.waiting + before.revealed if card != played)
            moved += (Transfer(card, "reveal", "display") for card in joining)
        return moved

    def unseen(self, state: State, held: Hand = ()) -> list[str]:
        return unseen_cards(self.variant, state, held)

    def hand_sizes(self, state: State) -> Sequence[int]:
        return state.hands

    def chance(self, state: State, deck: Sequence[str]) -> Move | None:
        cards = tuple(deck[: self.variant.cards_due(state)])
        return (Reveal if state.due == "reveal" else Deal)(cards) if cards else None

    def team_of(self, seat: int) -> tuple[int, ...]:
        return self.variant.team_of(seat)

    def turn_of(self, state: State) -> int:
        return state.turn

    def carry_out(self, state: State, move: Move) -> State:
        return carry_out(self.variant, state, move)


def _of_action(state: State, move: Action) -> list[Transfer]:
    source = "reveal" if move.card in state.revealed else hand_of(move.seat)
    if isinstance(move, Discard):
        return [Transfer(move.card, source, "display")]
    quanto = f"seat{move.owner if isinstance(move, Extend | Bank) else move.seat}.quanto"
    target = f"seat{move.seat}.catch" if isinstance(move, Capture | Bank) else quanto
    moved = [Transfer(card, "display", target) for card in move.taken]
    if isinstance(move, Bank):
        banked = quanto_of(state, move.owner)
        moved += (Transfer(card, quanto, target) for card in banked.cards)
        moved.append(Transfer(tile_id(banked.tile), quanto, "tiles"))
    moved.append(Transfer(move.card, source, target))
    return [*moved, Transfer(tile_id(move.tile), "tiles", quanto)] if isinstance(move, Open) else moved


def _less(numbers: Numbers, taken: Numbers) -> Numbers:
    rest = list(numbers)
    for number in taken:
        rest.remove(number)
    return tuple(rest)


def _copies(numbers: Numbers, display: Cards) -> Iterator[Cards]:
    """Each choice of cards that has these numbers."""
    choices = (
        combinations([card for card in display if number_of(card) == number], numbers.count(number))
        for number in dict.fromkeys(numbers)
    )
    return (sum(parts, ()) for parts in product(*choices))

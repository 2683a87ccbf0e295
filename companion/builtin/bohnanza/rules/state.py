"""A game of Bohnanza at one moment. Cards go by their tag's id; seats and fields count from 1."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.variant import Variant

ROW_CARDS, MOST_PLANTED, REVEALED_CARDS, DRAWN_CARDS = 5, 2, 2, 3
_UNSEEN = ".?"

Cards = tuple[str, ...]


class Crop(msgspec.Struct, frozen=True):
    """One harvest. A seat's last few stay open for a while, since more of it may come to light."""

    bean: str
    cards: Cards
    talers: int
    field: int
    """0 if none of it was seen on a field."""
    turn: int
    plantings: int
    """The game's count of planted cards at the time: a clock that also runs when turns cannot be told."""


class Seat(msgspec.Struct, frozen=True):
    row: Cards = ()
    """Empty with hidden hands."""
    fields: tuple[Cards, ...] = ((), ())
    """Each from the bottom up."""
    received: Cards = ()
    loose: Cards = ()
    """Taken from this row and not yet seen anywhere else."""
    talers: int = 0
    kept: Cards = ()
    """The beans, not the tags, of the cards that were turned into Talers."""
    owed: int = 0
    """Cards of the deal, or of a turn that is over, that have not been seen in the row."""
    crop: Crop | None = None
    earlier: tuple[Crop, ...] = ()
    """The open harvests before that one, the latest first."""
    unearned: int = 0
    """Talers that lie here, and do not count."""

    @property
    def crops(self) -> tuple[Crop, ...]:
        return (self.crop, *self.earlier) if self.crop else ()

    def crop_of(self, bean: str) -> Crop | None:
        return next((crop for crop in self.crops if crop.bean == bean), None)


class Turn(msgspec.Struct, frozen=True):
    seat: int
    number: int = 1
    planted: int = 0
    revealed: int = 0
    drawn: int = 0
    cards: int = 0
    """Planted by anybody."""
    late_reveals: int = 0
    """Of the turn before, and not seen yet."""
    previous_seat: int = 0
    stray_seat: int = 0
    """Who planted out of turn, and so may have taken the turn over."""
    last_planter: int = 0
    open: bool = False
    """The table was taken as it lay, so the turn is unknown until somebody plants from their row."""


class Pile(msgspec.Struct, frozen=True):
    """The discard pile, and what is known about the deck."""

    beans: Cards = ()
    harvested: Cards = ()
    """The tags of all cards harvested in this pass, those turned into Talers too."""
    pass_number: int = 1
    fresh: tuple[Crop, ...] = ()
    """Harvests since the deck last had cards at the start of a turn."""
    doubtful: tuple[Crop, ...] = ()
    """Harvests from around the reshuffle, which may or may not be in the deck. They are counted as in it."""
    shuffled_in: Cards = ()
    """The cards of doubtful harvests that have proved to be in the deck."""
    doubt_turn: int = 0
    """The turn of a reshuffle that was not seen, whose later harvests are doubtful too."""


class State(msgspec.Struct, frozen=True):
    seats: tuple[Seat, ...]
    turn: Turn
    dealt: bool = False
    offer: Cards = ()
    pile: Pile = Pile()
    in_hands: int = 0
    """All hidden hands together: trades between them are not seen."""
    lost_reveals: int = 0
    """Revealed in earlier turns and never seen."""
    plantings: int = 0
    unseen_cards: int = 0
    """How many stand-in ids have been given out."""
    needless_cover: str = ""
    """The card just planted, if it covered another kind without need."""
    over: bool = False
    hand_sizes: tuple[int, ...] = ()
    """Counted at the end of the classic game, if a tie needs them."""

    def seat(self, number: int) -> Seat:
        return self.seats[number - 1]

    def with_seat(self, number: int, **changes: object) -> "State":
        seat = replace(self.seats[number - 1], **changes)
        return replace(self, seats=(*self.seats[: number - 1], seat, *self.seats[number:]))

    def with_field(self, number: int, field: int, cards: Cards) -> "State":
        fields = self.seat(number).fields
        return self.with_seat(number, fields=(*fields[: field - 1], cards, *fields[field:]))

    def with_turn(self, **changes: int) -> "State":
        return replace(self, turn=replace(self.turn, **changes))

    @property
    def next_seat(self) -> int:
        return self.turn.seat % len(self.seats) + 1

    def in_play(self) -> Iterator[str]:
        yield from self.offer
        for seat in self.seats:
            yield from (*seat.row, *seat.received, *seat.loose)
            for field in seat.fields:
                yield from field

    def stand_ins(self, beans: Cards) -> Cards:
        """Ids for cards whose tags were not seen: entered by hand, or harvested out of sight."""
        return tuple(f"{bean}{_UNSEEN}{number}" for number, bean in enumerate(beans, self.unseen_cards + 1))


def is_stand_in(card: str) -> bool:
    return _UNSEEN in card


def stand_in_number(card: str) -> int:
    number = card.partition(_UNSEEN)[2]
    return int(number) if number.isdecimal() else 0


def without(cards: Cards, card: str) -> Cards:
    return tuple(other for other in cards if other != card)


def must_plant(state: State, seat: int) -> bool:
    """Whether step 1 is still due for this seat. It is skipped with an empty row."""
    player = state.seat(seat)
    planted = seat == state.turn.seat and state.turn.planted
    return bool(player.row) and not planted and not player.loose


def top_run(field: Cards) -> Cards:
    """Only the unbroken run on top counts."""
    start = len(field)
    while start and bean_of(field[start - 1]) == bean_of(field[-1]):
        start -= 1
    return field[start:]


def deck_size(variant: Variant, state: State) -> tuple[int, int]:
    """The least and the most cards that the deck can hold: all those that are nowhere else."""
    elsewhere = state.in_hands + state.lost_reveals + state.turn.late_reveals
    elsewhere += len(state.offer) + len(state.pile.beans)
    for seat in state.seats:
        elsewhere += len(seat.row) + len(seat.received) + len(seat.loose) + len(seat.kept)
        elsewhere += sum(map(len, seat.fields))
    most = variant.cards - elsewhere
    return most - sum(discarded(variant, crop) for crop in state.pile.doubtful), most


def discarded(variant: Variant, crop: Crop) -> int:
    return len(crop.cards) - (crop.talers if variant.cards_become_talers else 0)


def is_last_pass(variant: Variant, state: State) -> bool:
    """Whether the game ends when the deck runs out: after the last pass, or with nothing to shuffle."""
    return state.pile.pass_number >= variant.passes or not (state.pile.beans or state.pile.doubtful)


def copies_unseen(variant: Variant, state: State, bean: str) -> int:
    """How many of a kind are in the deck or in hidden hands."""
    seen = sum(bean_of(card) == bean for card in state.in_play()) + state.pile.beans.count(bean)
    return variant.beans[bean].copies - seen - sum(seat.kept.count(bean) for seat in state.seats)


def leaders(state: State) -> tuple[int, ...]:
    """Most Talers, and then most cards in hand if those were counted."""
    sizes = state.hand_sizes or (0,) * len(state.seats)
    ranks = [(seat.talers, size) for seat, size in zip(state.seats, sizes, strict=True)]
    return tuple(number for number, rank in enumerate(ranks, 1) if rank == max(ranks))


def with_talers(state: State, seat: int, more: int) -> State:
    """Only the leaders' hands are counted, so they are counted anew when another seat draws level."""
    before = replace(state, hand_sizes=())
    after = before.with_seat(seat, talers=state.seat(seat).talers + more)
    return replace(after, hand_sizes=state.hand_sizes) if {*leaders(after)} <= {*leaders(before)} else after

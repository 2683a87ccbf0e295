"""Bohnanza's moves. Nobody announces a step, so a move says where a card went, and the turn follows."""

import msgspec

from companion.games.bohnanza.state import Cards


class _Move(msgspec.Struct, frozen=True, tag_field="do", tag=str.lower, omit_defaults=True):
    pass


class Deal(_Move, frozen=True):
    rows: tuple[Cards, ...] = ()
    """None with hidden hands."""


class Reveal(_Move, frozen=True):
    cards: Cards


class Trade(_Move, frozen=True):
    """A seat receives a card, from the offer or another player, and has yet to plant it."""

    seat: int
    card: str


class Plant(_Move, frozen=True):
    """From wherever the card is. A card that was nowhere has been revealed, or comes from a hidden hand."""

    seat: int
    card: str
    field: int


class Harvest(_Move, frozen=True):
    seat: int
    field: int
    """0 if none of its cards was seen on a field."""
    unseen: Cards = ()
    """Planted and scooped up before the camera saw them there."""


class Scoop(_Move, frozen=True):
    """These cards went with the seat's latest harvest of their kind."""

    seat: int
    cards: Cards


class Credit(_Move, frozen=True):
    """A Taler for a harvest of which nothing else was seen."""

    seat: int


class Draw(_Move, frozen=True):
    seat: int
    cards: Cards = ()
    hidden: int = 0
    """How many, with hidden hands."""


class Buy(_Move, frozen=True):
    """The third field."""

    seat: int


class Reshuffle(_Move, frozen=True):
    left: Cards = ()
    """Harvested, but still lying on their field."""
    seen: bool = True
    """Otherwise nobody knows which of the latest harvests were shuffled in."""


class Lift(_Move, frozen=True):
    """Cards have left a row, and play goes on before they are seen again."""

    seat: int
    cards: Cards


class Reorder(_Move, frozen=True):
    seat: int
    row: Cards
    excused: bool = False
    """The order was never clear: the cards have just been drawn, or lay beyond the mat."""


class Recognise(_Move, frozen=True):
    """The card on the table is another copy of the same bean than was thought."""

    thought: str
    card: str


class Lay(_Move, frozen=True):
    """Take the table as it lies."""

    rows: tuple[Cards, ...]
    fields: tuple[tuple[Cards, ...], ...]
    received: tuple[Cards, ...]
    offer: Cards


class End(_Move, frozen=True):
    """The deck has run out for the last time, and everything is planted."""


class CountHands(_Move, frozen=True):
    sizes: tuple[int, ...]


Move = (
    Deal
    | Reveal
    | Trade
    | Plant
    | Harvest
    | Scoop
    | Credit
    | Draw
    | Buy
    | Reshuffle
    | Lift
    | Reorder
    | Recognise
    | Lay
    | End
    | CountHands
)

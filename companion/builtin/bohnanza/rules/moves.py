"""Bohnanza's moves. Nobody announces a step, so a move says where a card went, and the turn follows."""

import msgspec

from companion.builtin.bohnanza.rules.state import Cards


class _Move(msgspec.Struct, frozen=True, tag_field="do", tag=str.lower, omit_defaults=True):
    pass


# What players do, by the rulebook.


class Deal(_Move, frozen=True):
    rows: tuple[Cards, ...] = ()
    """None with hidden hands. A row is short by the cards whose tags are hidden."""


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


class Swap(_Move, frozen=True):
    """Two seats each get a card from the other, or from the offer, and may plant it at once."""

    seat: int
    card: str
    field: int
    """0 if the card has yet to be planted."""
    other_seat: int
    other_card: str
    other_field: int


class Harvest(_Move, frozen=True):
    seat: int
    field: int
    """0 if none of its cards was seen on a field."""
    unseen: Cards = ()
    """Planted and scooped up before the camera saw them there."""


class Draw(_Move, frozen=True):
    seat: int
    cards: Cards = ()
    hidden: int = 0
    """How many, with hidden hands."""
    in_turn: bool = False
    """They count for this turn, though the row lacks cards of an earlier one: those lie hidden in it."""


class Buy(_Move, frozen=True):
    """The third field."""

    seat: int


class Reshuffle(_Move, frozen=True):
    left: Cards = ()
    """Harvested, but still lying on their field."""
    seen: bool = True
    """Otherwise nobody knows which of the latest harvests were shuffled in."""


class End(_Move, frozen=True):
    """The last harvest: the deck has run out for the last time, or the players stop early."""


class CountHands(_Move, frozen=True):
    sizes: tuple[int, ...]


# What only the referee says, to follow the table. `_refereeing.camera_moves` carries these out.


class Scoop(_Move, frozen=True):
    """These cards went with the seat's latest harvest of their kind."""

    seat: int
    cards: Cards


class Credit(_Move, frozen=True):
    """A Taler for a harvest of which nothing else was seen."""

    seat: int


class Lift(_Move, frozen=True):
    """Cards that were yet to be planted have vanished, and play goes on before they are seen again."""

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


class Uncover(_Move, frozen=True):
    """A card of a row has come into view. Its tag was hidden when it was dealt or drawn."""

    seat: int
    card: str
    ahead: int = 0
    """How many cards lie before it."""


class GoOn(_Move, frozen=True):
    """It is this seat's turn, and it has planted so many cards, though the camera missed how that came."""

    seat: int
    planted: int = 0


class RunOut(_Move, frozen=True):
    """The deck is seen to be empty, though by the count a few cards are left in it."""


class Relocate(_Move, frozen=True):
    """A card lies somewhere else than was thought. No rule is checked, and nothing is harvested."""

    card: str
    place: str
    """`row`, `field`, `traded` or `offer`."""
    owner: int = 0
    field: int = 0


class Pocket(_Move, frozen=True):
    """Talers are taken that were not earned. They never count."""

    seat: int
    talers: int


class Lay(_Move, frozen=True):
    """Take the table as it lies."""

    rows: tuple[Cards, ...]
    fields: tuple[tuple[Cards, ...], ...]
    received: tuple[Cards, ...]
    offer: Cards


Move = (
    Deal
    | Reveal
    | Trade
    | Plant
    | Swap
    | Harvest
    | Scoop
    | Credit
    | Draw
    | Buy
    | Reshuffle
    | Lift
    | Reorder
    | Recognise
    | Uncover
    | GoOn
    | RunOut
    | Relocate
    | Pocket
    | Lay
    | End
    | CountHands
)

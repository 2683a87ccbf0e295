"""Quanto's state and moves, as logs store them. Hands and the deck are only counted."""

from typing import Literal

import msgspec

Cards = tuple[str, ...]

Due = Literal["set-up", "play", "rainbow", "second", "reveal", "choose", "refill", "over"]
"""What the game waits for. `second` is the card after a 2; `reveal` and `choose` follow a 3."""


class Quanto(msgspec.Struct, frozen=True):
    tile: int
    cards: Cards


class State(msgspec.Struct, frozen=True, cache_hash=True):
    turn: int
    due: Due
    deck: int
    hands: tuple[int, ...]
    piles: tuple[int, ...]
    """The scores: how many cards each seat has in its catch and score pile."""
    captured: tuple[Cards, ...]
    """By the seat that took them. A 1 moves cards between the piles without saying which."""
    quantos: tuple[Quanto | None, ...]
    display: Cards = ()
    revealed: Cards = ()
    """The cards of a 3, to choose from."""
    waiting: Cards = ()
    """Revealed and not chosen. They join the display once the chosen card has had its whole effect."""
    unshown: int = 0
    """How many more are waiting in the player's hand."""
    effect: int = 0
    """The number of a discarded rainbow, whose effect waits for the card from the deck."""
    last_one: str = ""
    """The latest 1 that was discarded. `last_paid` is by whom; `payers` owe a card until the next action."""
    last_paid: int = 0
    payers: tuple[int, ...] = ()
    last_taker: int = 0
    """Who scored with the latest action, if anyone. `overlooked` is a number that they left behind."""
    overlooked: int = 0
    missing: int = 0
    """Cards unaccounted for when the game was declared over, until the piles are counted."""

    @property
    def unplayed(self) -> int:
        return self.deck + self.unshown + sum(self.hands)

    @property
    def face_up(self) -> Cards:
        in_quantos = (card for quanto in self.quantos if quanto for card in quanto.cards)
        return (*self.display, *self.revealed, *self.waiting, *in_quantos)

    @property
    def known(self) -> frozenset[str]:
        """Every card that has come out of the deck and the hands."""
        return frozenset(self.face_up).union(*self.captured)


class Deal(msgspec.Struct, frozen=True, tag="deal"):
    """From the deck to the display: at the start, as a refill, or for a rainbow."""

    cards: Cards


class Reveal(msgspec.Struct, frozen=True, tag="reveal"):
    cards: Cards
    rest_in_hand: bool = False
    """The others were looked at in the hand, and are first seen as they join the display."""


class Discard(msgspec.Struct, frozen=True, tag="discard"):
    seat: int
    card: str


class Capture(msgspec.Struct, frozen=True, tag="capture"):
    seat: int
    card: str
    taken: Cards


class Open(msgspec.Struct, frozen=True, tag="open"):
    seat: int
    card: str
    taken: Cards
    tile: int


class Extend(msgspec.Struct, frozen=True, tag="extend"):
    seat: int
    card: str
    taken: Cards
    owner: int


class Bank(msgspec.Struct, frozen=True, tag="bank"):
    seat: int
    card: str
    taken: Cards
    owner: int


class GoOn(msgspec.Struct, frozen=True, tag="go-on"):
    """Play went on with this seat, though something was still due or it was another's turn."""

    seat: int


class Rearrange(msgspec.Struct, frozen=True, tag="rearrange"):
    """The display and the Quantos are taken as they lie."""

    display: Cards
    quantos: tuple[Quanto | None, ...]


class Recognise(msgspec.Struct, frozen=True, tag="recognise"):
    """The log named the wrong card: it is another copy of one that was entered by hand, or an unseen one."""

    thought: str
    card: str


class Finish(msgspec.Struct, frozen=True, tag="finish", omit_defaults=True):
    """The players say that the game is over, though some cards were never seen played."""

    early: bool = False
    """They stop with cards in their hands, so none is missing."""


class Count(msgspec.Struct, frozen=True, tag="count"):
    """The players have counted their piles."""

    piles: tuple[int, ...]


Take = Capture | Open | Extend | Bank
Action = Discard | Take
Move = Deal | Reveal | Action | GoOn | Rearrange | Recognise | Finish | Count

"""The options and house numbers of one match."""

from dataclasses import dataclass

from companion.builtin.quanto.rules.cards import is_rainbow
from companion.builtin.quanto.rules.pieces import data_of, pieces
from companion.builtin.quanto.rules.state import State
from companion.errors import CompanionError
from companion.games.game import JUST_KEEP_SCORE, STARTER, Option, Setup
from companion.wording import say

OPTIONS = (
    Option("partners", prominent=True),
    Option("lenient", prominent=True),
    Option("five-cards"),
    Option("opening-rainbow"),
    JUST_KEEP_SCORE,
    STARTER,
)
REVEALED_BY_A_THREE = 3


@dataclass(frozen=True)
class Variant:
    seats: range
    first_seat: int
    cards: tuple[str, ...]
    tiles: tuple[int, ...]
    hand: int
    display: int
    partners: bool
    lenient: bool
    opening_rainbow: bool

    def partner_of(self, seat: int) -> int | None:
        players = len(self.seats)
        return (seat - 1 + players // 2) % players + 1 if self.partners else None

    def team_of(self, seat: int) -> tuple[int, ...]:
        partner = self.partner_of(seat)
        return (seat,) if partner is None else (min(seat, partner), max(seat, partner))

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        return tuple(dict.fromkeys(map(self.team_of, self.seats)))

    def seats_after(self, seat: int) -> list[int]:
        """Once round the table, ending with the seat itself."""
        return [(seat + ahead - 1) % len(self.seats) + 1 for ahead in self.seats]

    def payers(self, state: State, seat: int) -> list[int]:
        """Who gives this seat a card for a discarded 1."""
        return [
            other for other in self.seats if other not in self.team_of(seat) and state.piles[other - 1] > 0
        ]

    def free_tiles(self, state: State) -> list[int]:
        taken = {quanto.tile for quanto in state.quantos if quanto}
        return [tile for tile in self.tiles if tile not in taken]

    def cards_due(self, state: State) -> int:
        """How many cards must now be turned up from the deck."""
        wanted = {"rainbow": 1, "reveal": REVEALED_BY_A_THREE - len(state.revealed)}.get(state.due, 0)
        if state.due in ("set-up", "refill"):
            wanted = self.display - len(state.display)
        if state.due == "set-up" and self.opening_rainbow:
            wanted += sum(map(is_rainbow, state.display))
        joining = state.unshown if state.due == "refill" else 0
        return joining + max(0, min(wanted - joining, state.deck))


def variant_of(setup: Setup) -> Variant:
    data, options = data_of(setup), setup.options
    hand, display = (5, 5) if options["five-cards"] else (data.hand, data.display)
    if options["partners"] and setup.players not in (4, 6):
        raise CompanionError(say("quanto.error.partners", players=setup.players))
    if data.total < (needed := hand * setup.players + display):
        raise CompanionError(say("quanto.error.small-deck", cards=data.total, needed=needed))
    return Variant(
        seats=setup.seats,
        first_seat=setup.first_seat,
        cards=tuple(piece.id for piece in pieces(setup) if piece.kind == "card"),
        tiles=tuple(sorted(data.tiles)),
        hand=hand,
        display=display,
        partners=bool(options["partners"]),
        lenient=bool(options["lenient"]),
        opening_rainbow=bool(options["opening-rainbow"]),
    )

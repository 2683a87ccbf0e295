"""How the computer's moves and hints are put into words, and where its hand lies."""

from typing import TYPE_CHECKING, Generic

from companion.errors import CompanionError
from companion.games.display import Shown
from companion.games.legal_moves import DECK, Move, State, Transfer, hand_of
from companion.table.evidence import Evidence
from companion.table.layout import Layout
from companion.table.pieces import BACK
from companion.wording import Phrase, say

if TYPE_CHECKING:
    from companion.games.game import Game, Setup

__all__ = ["Coach"]


class Coach(Generic[State, Move]):
    """It does for any game that lists its legal moves. A game overrides what it can say better."""

    suggests_cards = False
    """Whether "If you hold a 7, ..." helps somebody who has shown no card."""

    def __init__(self, game: "Game[State, Move]", setup: "Setup") -> None:
        if game.legal_moves is None:
            raise CompanionError(say("common.no-legal-moves", game=game.title))
        self.game, self.setup, self.moves = game, setup, game.legal_moves(setup)
        self.rules = self.moves.rules
        self._faces = {piece.id: piece.faces[0] for piece in game.every_piece}

    # The table.

    def hand_zone(self, layout: Layout, seat: int) -> str | None:
        """Where a hidden hand may lie face up. With none, people tell the computer its cards."""
        names = (zone.name for mat in layout.mats for zone in mat.zones)
        return hand_of(seat) if hand_of(seat) in names else None

    def allows(self, move: Move, hand_zone: str | None) -> bool:
        """Whether the computer can make this move while its hand lies there."""
        return True

    def transfers(self, state: State, move: Move) -> list[Transfer]:
        """What people are asked to move."""
        return list(self.moves.transfers(state, move, self.rules.play(state, move, let_stand=True)))

    def hand_over(self, state: State) -> Move | None:
        """The move that ends a turn, if what is left of it may be forgotten or escape the camera."""
        return None

    def run_out(self, state: State) -> Move | None:
        """The move that brings the count into line with an empty deck, if the game waits for a card of it."""
        return None

    def correction(self, state: State, seat: int, evidence: Evidence) -> Move | None:
        """A move that mends what the log has wrong about the computer's own cards, before it chooses."""
        return None

    # Words and pictures.

    def shown(self, piece: str) -> Shown:
        """Pieces with the same label stand in for each other."""
        if face := self._faces.get(piece):
            return Shown(face.id, self.game.name_of(face))
        return Shown(BACK, say("computer.a-card"))

    def place(self, zone: str) -> Phrase:
        for seat in self.setup.seats:
            if zone.startswith(f"seat{seat}."):
                return say(
                    "computer.place.hand" if zone == hand_of(seat) else "computer.place.mat", seat=seat
                )
        return say("computer.place.deck" if zone == DECK else "computer.place.middle")

    def announcement(self, state: State, move: Move) -> Phrase:
        """The computer's move, for people who lay it without looking at a phone."""
        return self.rules.describe(state, move)

    def next_step(self, state: State) -> Phrase:
        """What chance brings next, as a request to whoever is at the deck."""
        drawn = self.from_the_deck(state)
        if not drawn:
            return self.rules.board(state).headline
        return say("computer.from-the-deck", count=len(drawn), place=self.place(drawn[0].target))

    def advice(self, state: State, move: Move) -> Phrase:
        return say("computer.hint.try", move=self.rules.describe(state, move))

    def reason(self, state: State, move: Move) -> Phrase:
        """Why it is a good move, for a child of five."""
        if gain := self.gain(state, move):
            return say("computer.why.points", points=say(f"{self.game.id}.score", count=gain))
        return say("computer.why.later")

    # For all of them.

    def gain(self, state: State, move: Move) -> int:
        """The points that the mover gets at once."""
        seat, after = self.rules.mover(move), self.rules.play(state, move, let_stand=True)
        return max(self.rules.scores(after)[seat - 1] - self.rules.scores(state)[seat - 1], 0) if seat else 0

    def from_the_deck(self, state: State) -> list[Transfer]:
        """What is to come from it, if nobody does anything else first. The cards are made up."""
        move = self.moves.chance(state, self.moves.unseen(state))
        return [one for one in self.transfers(state, move) if one.source == DECK] if move else []

    def look(self, piece: str) -> str:
        return str(self.shown(piece).label)

"""What the computer knows of Bohnanza beyond its rules."""

from companion.builtin.bohnanza.rules.fields import last_harvest
from companion.builtin.bohnanza.rules.legal import BohnanzaMoves
from companion.builtin.bohnanza.rules.state import State
from companion.games.legal_moves import Hand


class BohnanzaTactics(BohnanzaMoves):
    def worth(self, state: State, seat: int, hand: Hand) -> float:
        player = state.seat(seat)
        return player.talers + (0 if state.over else last_harvest(self.variant, player))

"""Quanto's rules, as every game offers them to the log and the pages."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from companion.builtin.quanto.phone import board, forms
from companion.builtin.quanto.rules import corrections, play
from companion.builtin.quanto.rules.state import Action, Move, State
from companion.builtin.quanto.rules.variant import variant_of
from companion.games.display import Board, Form, Picks
from companion.games.game import Setup
from companion.wording import Phrase


class QuantoRules:
    state_shape = State
    move_shape: Any = Move

    def __init__(self, setup: Setup) -> None:
        self.variant = variant_of(setup)

    def start(self) -> State:
        return play.start(self.variant)

    def play(self, state: State, move: Move, *, let_stand: bool = False) -> State:
        return play.play(self.variant, state, move, let_stand=let_stand)

    def adjust(self, state: State, seat: int, points: int) -> State:
        return replace(state, piles=play.added(state.piles, seat, points))

    def with_free_copies(
        self, state: State, move: Move, wrong: Move | None, later: Sequence[Move | None]
    ) -> Move:
        return corrections.with_free_copies(self.variant, state, move, wrong, later)

    def still_fits(self, move: Move, was: tuple[State, State], now: tuple[State, State]) -> bool:
        """`play` itself refuses a card that is not where the move takes it from."""
        return True

    def scores(self, state: State) -> tuple[int, ...]:
        return state.piles

    def winners(self, state: State) -> tuple[int, ...]:
        return play.winners(self.variant, state)

    def mover(self, move: Move) -> int | None:
        return move.seat if isinstance(move, Action) else None

    def describe(self, state: State, move: Move) -> Phrase:
        return board.describe(self.variant, state, move)

    def board(self, state: State) -> Board:
        return board.board(self.variant, state)

    def forms(self, state: State) -> tuple[Form, ...]:
        return forms.forms(self.variant, state)

    def entered(self, state: State, form_id: str, picks: Picks) -> Move:
        return forms.entered(self.variant, state, form_id, picks)

"""Mein erstes Bohnanza's rules, move by move. `turn` and `fields` hold those of a turn and of a field."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from companion.builtin.bohnanza.phone import board, forms, telling
from companion.builtin.bohnanza.rules.impossible import impossible
from companion.builtin.bohnanza.rules.moves import (
    Buy,
    CountHands,
    Credit,
    Deal,
    Draw,
    End,
    Harvest,
    Lay,
    Move,
    Plant,
    Reshuffle,
    Reveal,
    Swap,
    Trade,
)
from companion.builtin.bohnanza.rules.places import Place, place_of
from companion.builtin.bohnanza.rules.refereeing import corrections
from companion.builtin.bohnanza.rules.refereeing.camera_moves import CameraMoves
from companion.builtin.bohnanza.rules.state import (
    Seat,
    State,
    Turn,
    leaders,
    with_talers,
)
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.games.display import Board, Form, Picks
from companion.games.game import Setup
from companion.wording import Phrase


class BohnanzaRules:
    state_shape = State
    move_shape: Any = Move

    def __init__(self, setup: Setup) -> None:
        self.variant = variant_of(setup)
        self._first_seat = setup.first_seat

    def start(self) -> State:
        return State((Seat(),) * self.variant.players, Turn(self._first_seat))

    def play(self, state: State, move: Move, *, let_stand: bool = False) -> State:
        seat = self.mover(move)
        in_order = isinstance(move, Lay) or state.dealt != isinstance(move, Deal)
        if not in_order or (state.over != isinstance(move, CountHands) and not isinstance(move, Credit)):
            raise impossible()
        if seat is not None and not 1 <= seat <= len(state.seats):
            raise impossible()
        play = _Play(self.variant, state, let_stand=let_stand)
        getattr(play, f"on_{type(move).__name__.lower()}")(move)
        return play.state

    def adjust(self, state: State, seat: int, points: int) -> State:
        return with_talers(state, seat, points)

    def with_free_copies(
        self, state: State, move: Move, wrong: Move | None, later: Sequence[Move | None]
    ) -> Move:
        return corrections.with_free_copies(state, move, wrong, later)

    def still_fits(self, move: Move, was: tuple[State, State], now: tuple[State, State]) -> bool:
        return corrections.still_fits(self.variant, move, was, now)

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(seat.talers for seat in state.seats)

    def winners(self, state: State) -> tuple[int, ...]:
        return leaders(state) if state.over else ()

    def mover(self, move: Move) -> int | None:
        return getattr(move, "seat", None)

    def describe(self, state: State, move: Move) -> Phrase:
        return telling.describe(self.variant, state, move, self.play(state, move, let_stand=True))

    def board(self, state: State) -> Board:
        return board.board_of(self.variant, state)

    def forms(self, state: State) -> tuple[Form, ...]:
        return forms.forms_for(self.variant, state)

    def entered(self, state: State, form_id: str, picks: Picks) -> Move:
        return forms.move_from(self.variant, state, form_id, picks)


class _Play(CameraMoves):
    """One method for each kind of move that a player makes."""

    def on_deal(self, move: Deal) -> None:
        self.deal(move.rows)

    def on_reveal(self, move: Reveal) -> None:
        for card in move.cards:
            self.reveal(card)

    def on_trade(self, move: Trade) -> None:
        if place_of(self.state, move.card) in (Place("row", move.seat), Place("traded", move.seat)):
            raise impossible()
        self.take(move.card, Place("traded", move.seat))
        self.state = self.state.with_seat(
            move.seat, received=(*self.state.seat(move.seat).received, move.card)
        )

    def on_plant(self, move: Plant) -> None:
        self.plant(move.seat, move.card, move.field)

    def on_swap(self, move: Swap) -> None:
        if move.other_seat == move.seat or not 1 <= move.other_seat <= len(self.state.seats):
            raise impossible()
        for seat, card, field in (
            (move.seat, move.card, move.field),
            (move.other_seat, move.other_card, move.other_field),
        ):
            self.on_trade(Trade(seat, card))
            if field:
                self.plant(seat, card, field)

    def on_harvest(self, move: Harvest) -> None:
        self.harvest(move.seat, move.field, move.unseen)

    def on_draw(self, move: Draw) -> None:
        for card in move.cards:
            self.draw(move.seat, card, in_turn=move.in_turn)
        if not move.cards:
            self.draw_hidden(move.seat, move.hidden)

    def on_buy(self, move: Buy) -> None:
        self.buy(move.seat)

    def on_reshuffle(self, move: Reshuffle) -> None:
        self.reshuffle(move.left, seen=move.seen)

    def on_end(self, move: End) -> None:
        self.final_harvest()
        self.state = replace(self.state, over=True)

    def on_counthands(self, move: CountHands) -> None:
        if not self.variant.classic or len(move.sizes) != len(self.state.seats):
            raise impossible()
        self.state = replace(self.state, hand_sizes=move.sizes)

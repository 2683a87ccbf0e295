"""Mein erstes Bohnanza's rules, move by move. `turn` and `fields` hold those of a turn and of a field."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from companion.games.bohnanza import board, forms, telling
from companion.games.bohnanza.fields import FieldRules
from companion.games.bohnanza.moves import (
    Buy,
    CountHands,
    Credit,
    Deal,
    Draw,
    End,
    Harvest,
    Lay,
    Lift,
    Move,
    Plant,
    Recognise,
    Reorder,
    Reshuffle,
    Reveal,
    Scoop,
    Trade,
)
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DECK, DISCARD, Place, place_of
from companion.games.bohnanza.state import (
    DRAWN_CARDS,
    ROW_CARDS,
    Cards,
    Pile,
    Seat,
    State,
    Turn,
    is_stand_in,
    leaders,
)
from companion.games.bohnanza.turn import impossible, without
from companion.games.bohnanza.variant import variant_of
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
        return state.with_seat(seat, talers=state.seat(seat).talers + points)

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


class _Play(FieldRules):
    """One method for each kind of move."""

    def on_deal(self, move: Deal) -> None:
        players = len(self.state.seats)
        if [len(row) for row in move.rows] != ([] if self.variant.hidden_hands else [ROW_CARDS] * players):
            raise impossible()
        for seat, row in enumerate(move.rows, 1):
            self.state = self.state.with_seat(seat, owed=ROW_CARDS)
            for card in row:
                self.draw(seat, card)
        self.state = replace(self.state, dealt=True, in_hands=0 if move.rows else ROW_CARDS * players)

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

    def on_harvest(self, move: Harvest) -> None:
        self.harvest(move.seat, move.field, move.unseen)

    def on_scoop(self, move: Scoop) -> None:
        self.scoop(move.seat, move.cards)

    def on_credit(self, move: Credit) -> None:
        self.state = self.state.with_seat(move.seat, talers=self.state.seat(move.seat).talers + 1)

    def on_draw(self, move: Draw) -> None:
        for card in move.cards:
            self.draw(move.seat, card)
        if not move.cards:
            self.draw_hidden(move.seat, move.hidden)

    def on_buy(self, move: Buy) -> None:
        self.buy(move.seat)

    def on_reshuffle(self, move: Reshuffle) -> None:
        state, old = self.state, self.state.pile
        if old.pass_number >= self.variant.passes:
            raise impossible()
        left = tuple(card for card in move.left if card in old.harvested)
        staying = Counter(map(bean_of, left)) & Counter(old.beans)
        pile = Pile(tuple(staying.elements()), left, old.pass_number + 1)
        if not move.seen:
            doubtful = tuple(crop for crop in old.fresh if not set(crop.cards) & set(left))
            turn = state.turn.number + (state.turn.drawn >= DRAWN_CARDS)
            pile = replace(pile, doubtful=doubtful, doubt_turn=turn)
        self.state = replace(state, pile=pile)

    def on_lift(self, move: Lift) -> None:
        for card in move.cards:
            held = self.state.seat(move.seat)
            if card not in held.row:
                raise impossible()
            self.state = self.state.with_seat(
                move.seat, row=without(held.row, card), loose=(*held.loose, card)
            )

    def on_reorder(self, move: Reorder) -> None:
        """A row's order never changes."""
        row, place = self.state.seat(move.seat).row, Place("row", move.seat)
        if sorted(row) != sorted(move.row):
            raise impossible()
        if not move.excused:
            moved = tuple(card for card, old in zip(move.row, row, strict=True) if card != old)
            self.foul("reordered-row", move.seat, moved[:1] + moved[1:][-1:], place, place)
        self.state = self.state.with_seat(move.seat, row=move.row)

    def on_recognise(self, move: Recognise) -> None:
        state, swap = self.state, {move.thought: move.card, move.card: move.thought}
        if bean_of(move.thought) != bean_of(move.card) or place_of(state, move.card) not in (DECK, DISCARD):
            raise impossible()

        def renamed(cards: Cards) -> Cards:
            return tuple(swap.get(card, card) for card in cards)

        seats = tuple(
            replace(
                seat,
                row=renamed(seat.row),
                received=renamed(seat.received),
                fields=tuple(map(renamed, seat.fields)),
            )
            for seat in state.seats
        )
        pile = replace(state.pile, harvested=renamed(state.pile.harvested))
        if is_stand_in(move.card):
            # A card that was not harvested after all is in play again, on top of this turn's reveals.
            beans = list(pile.beans)
            if bean_of(move.card) in beans and not self.variant.hidden_hands:
                beans.remove(bean_of(move.card))
                pile, state = (
                    replace(pile, beans=tuple(beans)),
                    replace(state, lost_reveals=state.lost_reveals + 1),
                )
        unseen_cards = state.unseen_cards + is_stand_in(move.card)
        self.state = replace(
            state, seats=seats, offer=renamed(state.offer), pile=pile, unseen_cards=unseen_cards
        )

    def on_lay(self, move: Lay) -> None:
        """Cards that are no longer on the table count as discarded. Whoever plants next has the turn."""
        state = self.state
        if not len(move.rows) == len(move.fields) == len(move.received) == len(state.seats):
            raise impossible()
        seats = tuple(
            replace(seat, row=row, fields=fields, received=received, loose=(), owed=0, crop=None, earlier=())
            for seat, row, fields, received in zip(
                state.seats, move.rows, move.fields, move.received, strict=True
            )
        )
        laid = replace(state, seats=seats, offer=move.offer, dealt=True, lost_reveals=0)
        lying = list(laid.in_play())
        if len(set(lying)) < len(lying) or any(bean_of(card) not in self.variant.beans for card in lying):
            raise impossible()
        gone = tuple(card for card in state.in_play() if card not in lying)
        beans = [*state.pile.beans, *map(bean_of, gone)]
        for card in state.pile.harvested:
            if card in lying and bean_of(card) in beans:
                beans.remove(bean_of(card))
        harvested = tuple(card for card in (*state.pile.harvested, *gone) if card not in lying)
        pile = replace(state.pile, beans=tuple(beans), harvested=harvested)
        self.state = replace(laid, pile=pile).with_turn(late_reveals=0, open=True)

    def on_end(self, move: End) -> None:
        self.final_harvest()
        self.state = replace(self.state, over=True)

    def on_counthands(self, move: CountHands) -> None:
        if not self.variant.classic or len(move.sizes) != len(self.state.seats):
            raise impossible()
        self.state = replace(self.state, hand_sizes=move.sizes)

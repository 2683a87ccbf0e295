"""Moves that no rulebook has. With them the referee brings the game into line with what the camera sees."""

from msgspec.structs import replace

from companion.builtin.bohnanza.rules.fields import FieldRules
from companion.builtin.bohnanza.rules.impossible import impossible
from companion.builtin.bohnanza.rules.moves import (
    Credit,
    GoOn,
    Lay,
    Lift,
    Pocket,
    Recognise,
    Relocate,
    Reorder,
    RunOut,
    Scoop,
    Uncover,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import BANK, DECK, DISCARD, OFFER, Place, place_of, planted_on
from companion.builtin.bohnanza.rules.refereeing.guesses import begin_turn
from companion.builtin.bohnanza.rules.state import Cards, deck_size, is_stand_in, with_talers, without
from companion.games.display import Fix, Shown
from companion.games.game import Foul, IllegalMove
from companion.table.pieces import BACK
from companion.wording import say


class CameraMoves(FieldRules):
    def on_lift(self, move: Lift) -> None:
        for card in move.cards:
            source = place_of(self.state, card)
            if source not in (Place("row", move.seat), Place("traded", move.seat), OFFER):
                raise impossible()
            self._remove(card, source)
            self.state = self.state.with_seat(move.seat, loose=(*self.state.seat(move.seat).loose, card))

    def on_uncover(self, move: Uncover) -> None:
        source = place_of(self.state, move.card)
        if source not in (DECK, Place("loose", move.seat)) or self.variant.hidden_hands:
            raise impossible()
        self._remove(move.card, source)
        player = self.state.seat(move.seat)
        row = (*player.row[: move.ahead], move.card, *player.row[move.ahead :])
        self.state = self.state.with_seat(move.seat, row=row, owed=max(player.owed - (source == DECK), 0))

    def on_goon(self, move: GoOn) -> None:
        if move.seat != self.state.turn.seat:
            self.state = begin_turn(self.variant, self.state, move.seat)
        self.state = self.state.with_turn(planted=max(move.planted, self.state.turn.planted))

    def on_relocate(self, move: Relocate) -> None:
        card, source = move.card, place_of(self.state, move.card)
        if source in (DECK, DISCARD) or not (
            move.place == "offer" or 1 <= move.owner <= len(self.state.seats)
        ):
            raise impossible()
        if source.field:
            self.state = self.state.with_field(
                source.seat, source.field, without(planted_on(self.state, source), card)
            )
        else:
            self._remove(card, source)
        state, player = self.state, self.state.seat(move.owner or 1)
        if move.place == "offer":
            self.state = replace(state, offer=(*state.offer, card))
        elif move.place == "row":
            self.state = state.with_seat(move.owner, row=(*player.row, card))
        elif move.place == "traded":
            self.state = state.with_seat(move.owner, received=(*player.received, card))
        elif 1 <= move.field <= len(player.fields):
            self.state = state.with_field(move.owner, move.field, (*player.fields[move.field - 1], card))
        else:
            raise impossible()

    def on_pocket(self, move: Pocket) -> None:
        if not self._let_stand:
            home = DISCARD if self.variant.cards_become_talers else BANK
            fix = Fix(
                Shown(BACK, say("bohnanza.score", count=1)), Place("talers", move.seat).title, home.title
            )
            text = say("bohnanza.foul.unearned-taler", seat=move.seat, count=move.talers)
            raise IllegalMove(Foul("unearned-taler", text, move.seat, (fix,)))
        self.state = self.state.with_seat(
            move.seat, unearned=self.state.seat(move.seat).unearned + move.talers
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

    def on_runout(self, _move: RunOut) -> None:
        missing = max(deck_size(self.variant, self.state)[1], 0)
        self.state = replace(self.state, lost_reveals=self.state.lost_reveals + missing)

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

    def on_scoop(self, move: Scoop) -> None:
        self.scoop(move.seat, move.cards)

    def on_credit(self, move: Credit) -> None:
        self.state = with_talers(self.state, move.seat, 1)

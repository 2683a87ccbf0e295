"""The rules of a turn: who may take which card when. The four steps are told from where cards go."""

from msgspec.structs import replace

from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DECK, Place, card_name, place_of, shown
from companion.games.bohnanza.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    Cards,
    State,
    Turn,
    copies_unseen,
    deck_size,
    is_stand_in,
)
from companion.games.bohnanza.variant import Variant
from companion.games.display import Fix
from companion.games.game import Foul, IllegalMove
from companion.wording import Phrase, say


def impossible(text: Phrase | None = None) -> IllegalMove:
    """A move that cannot be carried out, even if it is let stand."""
    return IllegalMove(Foul("impossible", text or say("bohnanza.impossible")))


def without(cards: Cards, card: str) -> Cards:
    return tuple(other for other in cards if other != card)


class TurnRules:
    """Carries out one move, changing `state` step by step."""

    def __init__(self, variant: Variant, state: State, *, let_stand: bool) -> None:
        self.variant, self.state, self._let_stand = variant, state, let_stand

    def foul(
        self, code: str, seat: int, cards: Cards, lies: Place, belongs: Place, **values: int | Phrase
    ) -> None:
        if not self._let_stand:
            fixes = tuple(Fix(shown(card), lies.title, belongs.title) for card in cards)
            if cards:
                values["bean"] = card_name(cards[0])
            raise IllegalMove(Foul(code, say(f"bohnanza.foul.{code}", seat=seat, **values), seat, fixes))

    def take(self, card: str, target: Place, *, seen: bool = True) -> None:
        """Take a card from wherever it is, for the target's owner to plant."""
        source, seat = place_of(self.state, card), target.seat
        if source.kind in ("field", "discard"):
            raise impossible()
        if source.kind == "row" and source.seat == seat:
            self._plant_from_row(card, target, seen=seen)
        elif source.kind == "row":
            self._trade(card, source, target)
        elif source.kind == "traded" and source.seat != seat:
            self.foul("traded-on", source.seat, (card,), target, source)
        elif source.kind == "loose" and source.seat == seat:
            self._plant_loose(card, target)
        elif source == DECK and self.variant.hidden_hands:
            self._take_from_hand(card, target)
        elif source == DECK:
            self._reveal_unseen(card, target)
        self._remove(card, source)

    def reveal(self, card: str) -> None:
        if place_of(self.state, card) != DECK:
            raise impossible()
        self._count_reveal(card, Place("offer"))
        self._remove(card, DECK)
        self.state = replace(self.state, offer=(*self.state.offer, card))

    def draw(self, seat: int, card: str) -> None:
        """Step 4: three cards onto the right end of the row."""
        source, row = place_of(self.state, card), Place("row", seat)
        if source.kind in ("field", "discard") or source == row or self.variant.hidden_hands:
            raise impossible()
        # A card that left a row unseen may have been harvested, and shuffled in.
        shuffled_in = source.kind == "loose" and source.seat != seat and self.state.pile.pass_number > 1
        if source == DECK or shuffled_in:
            self._count_draw(card, row)
        elif source != Place("loose", seat):
            self.foul("kept", seat, (card,), row, Place("traded", seat))
        self._remove(card, source)
        self.state = self.state.with_seat(seat, row=(*self.state.seat(seat).row, card))

    def draw_hidden(self, seat: int, count: int) -> None:
        turn = self.state.turn
        if not self.variant.hidden_hands or seat != turn.seat or not 0 < count <= DRAWN_CARDS - turn.drawn:
            raise impossible()
        self.state = replace(self.state, in_hands=self.state.in_hands + count).with_turn(
            drawn=turn.drawn + count
        )
        if self.state.turn.drawn == DRAWN_CARDS:
            self._begin_turn(self.state.next_seat)

    def _plant_from_row(self, card: str, target: Place, *, seen: bool) -> None:
        """Step 1: the first card, and perhaps the next. An arm often hides the second until after the
        reveal, so it is accepted until the draw."""
        seat, row = target.seat, Place("row", target.seat)
        if self.state.turn.open or (seat == self.state.next_seat and self._may_pass()):
            self._begin_turn(seat)
        turn = self.state.turn
        if seat != turn.seat:
            self.foul("out-of-turn", seat, (card,), target, row, active_seat=turn.seat)
            self.state = self.state.with_turn(stray_seat=seat)
            return
        first = self.state.seat(seat).row[0]
        if turn.planted >= MOST_PLANTED:
            self.foul("third-card", seat, (card,), target, row)
        elif turn.drawn and seen:
            self.foul("planted-late", seat, (card,), target, row)
        elif card != first:
            self.foul("wrong-card", seat, (card,), target, row, first=card_name(first))
        self.state = self.state.with_turn(planted=turn.planted + 1)

    def _plant_loose(self, card: str, target: Place) -> None:
        seat = target.seat
        if seat == self.state.next_seat and self._may_pass():
            self._begin_turn(seat)
        if seat == self.state.turn.seat:
            if self.state.turn.planted >= MOST_PLANTED:
                self.foul("third-card", seat, (card,), target, Place("row", seat))
            self.state = self.state.with_turn(planted=min(self.state.turn.planted + 1, MOST_PLANTED))

    def _trade(self, card: str, source: Place, target: Place) -> None:
        """Step 2: every deal has the active player on one side. The next may start while others plant."""
        turn = self.state.turn
        dealers = {turn.seat} if turn.revealed or turn.drawn else {turn.seat, turn.previous_seat}
        if turn.open:
            return
        if not dealers & {source.seat, target.seat}:
            self.foul("side-trade", source.seat, (card,), target, source, active_seat=turn.seat)
        elif source.seat == turn.seat and self._must_plant(turn.seat) and not turn.revealed:
            self.foul("plant-first", turn.seat, (card,), target, source)

    def _reveal_unseen(self, card: str, target: Place) -> None:
        """Revealed cards are often planted without touching the offer, and some only in the next turn."""
        state, turn = self.state, self.state.turn
        if turn.late_reveals and (not turn.revealed or is_stand_in(card)):
            self.state = state.with_turn(late_reveals=turn.late_reveals - 1)
        elif state.lost_reveals and (is_stand_in(card) or turn.revealed >= REVEALED_CARDS):
            self.state = replace(state, lost_reveals=state.lost_reveals - 1)
        else:
            self._count_reveal(card, target)

    def _count_reveal(self, card: str, target: Place) -> None:
        turn = self.state.turn
        done = turn.revealed >= REVEALED_CARDS
        if self.variant.hidden_hands:
            self._find_turn_at_reveal(done=done)
        elif turn.open:
            return
        elif turn.stray_seat and (done or not turn.planted):
            self._begin_turn(turn.stray_seat, planted=1)
        elif done and (turn.drawn or not self._must_plant(self.state.next_seat)):
            self._begin_turn(self.state.next_seat)
        elif done:
            self.foul("third-reveal", turn.seat, (card,), target, DECK)
        turn = self.state.turn
        if not turn.revealed and self._must_plant(turn.seat):
            self.foul("plant-first", turn.seat, (card,), target, DECK)
        self.state = self.state.with_turn(revealed=turn.revealed + 1, last_planter=0)

    def _count_draw(self, card: str, row: Place) -> None:
        seat, turn = row.seat, self.state.turn
        owed = self.state.seat(seat).owed
        if turn.open:
            return
        if owed > 0:
            self.state = self.state.with_seat(seat, owed=owed - 1)
        elif seat != turn.seat or (self._must_plant(seat) and not turn.revealed):
            self.foul("too-many-drawn", seat, (card,), row, DECK)
            self.state = self.state.with_seat(seat, owed=owed - 1)
        else:
            if turn.drawn >= DRAWN_CARDS:
                self.foul("too-many-drawn", seat, (card,), row, DECK)
            self.state = self.state.with_turn(drawn=turn.drawn + 1)

    def _take_from_hand(self, card: str, target: Place) -> None:
        """Nobody can tell whose hand it was, so the turn is only guessed, and nothing here is a foul."""
        state, turn, seat = self.state, self.state.turn, target.seat
        played_out = turn.revealed >= REVEALED_CARDS or turn.cards > REVEALED_CARDS
        could_open = seat == state.next_seat and target.kind == "field" and not is_stand_in(card)
        if could_open and played_out and not state.offer and deck_size(self.variant, state)[1] > 0:
            self._begin_turn(seat)
        turn = self.state.turn
        planted = turn.planted + (seat == turn.seat and not turn.revealed)
        self.state = replace(self.state, in_hands=self.state.in_hands - 1).with_turn(
            planted=min(planted, MOST_PLANTED), last_planter=seat
        )

    def _find_turn_at_reveal(self, *, done: bool) -> None:
        """With hidden hands, whoever planted last before a reveal is nearly always the active player."""
        turn = self.state.turn
        planter = 0 if done and turn.last_planter == turn.seat else turn.last_planter
        if done:
            self._begin_turn(planter or self.state.next_seat)
        elif planter and not turn.revealed and not turn.planted:
            self.state = self.state.with_turn(seat=planter)

    def _must_plant(self, seat: int) -> bool:
        held = self.state.seat(seat)
        planted = seat == self.state.turn.seat and self.state.turn.planted
        return bool(held.row) and not planted and not held.loose

    def _may_pass(self) -> bool:
        """The active player has got far enough. A harvest may have swallowed both revealed cards."""
        turn = self.state.turn
        harvested = any(seat.crop and seat.crop.turn == turn.number for seat in self.state.seats)
        return bool(turn.revealed or turn.drawn or (turn.planted and harvested))

    def _begin_turn(self, seat: int, planted: int = 0) -> None:
        state, old = self.state, self.state.turn
        hidden = self.variant.hidden_hands
        skipped = not hidden and (old.open or not (old.planted or old.revealed or old.drawn))
        unrevealed = 0 if skipped else max(REVEALED_CARDS - old.revealed, 0)
        undrawn = 0 if skipped else max(DRAWN_CARDS - old.drawn, 0)
        if hidden:
            # Revealed cards that skipped the offer were counted as hand cards.
            state, unrevealed = replace(state, in_hands=state.in_hands + undrawn + unrevealed), 0
        else:
            state = state.with_seat(old.seat, owed=max(state.seat(old.seat).owed, 0) + undrawn)
        previous = (seat - 2) % len(state.seats) + 1 if old.open else old.seat
        turn = Turn(seat, old.number + 1, planted, late_reveals=unrevealed, previous_seat=previous)
        self.state = replace(state, turn=turn, lost_reveals=state.lost_reveals + old.late_reveals)
        if state.pile.fresh and deck_size(self.variant, self.state)[0] > DRAWN_CARDS:
            self.state = replace(self.state, pile=replace(state.pile, fresh=()))

    def _remove(self, card: str, source: Place) -> None:
        state = self.state
        if source == DECK:
            self._take_from_deck(card)
        elif source.kind == "offer":
            self.state = replace(state, offer=without(state.offer, card))
        else:
            name = "received" if source.kind == "traded" else source.kind
            cards = without(getattr(state.seat(source.seat), name), card)
            self.state = state.with_seat(source.seat, **{name: cards})

    def _take_from_deck(self, card: str) -> None:
        state, pile = self.state, self.state.pile
        if bean_of(card) not in self.variant.beans:
            raise impossible()
        if is_stand_in(card):
            if copies_unseen(self.variant, state, bean_of(card)) <= 0:
                raise impossible(say("bohnanza.none-left", bean=card_name(card)))
            self.state = replace(state, unseen_cards=state.unseen_cards + 1)
        elif any(card in crop.cards for crop in pile.doubtful):
            # One card of a harvest has come round again, so all of it was shuffled in.
            doubtful = tuple(crop for crop in pile.doubtful if card not in crop.cards)
            shuffled = tuple(other for crop in pile.doubtful if card in crop.cards for other in crop.cards)
            harvested = tuple(other for other in pile.harvested if other not in shuffled)
            pile = replace(
                pile, doubtful=doubtful, harvested=harvested, shuffled_in=pile.shuffled_in + shuffled
            )
            self.state = replace(state, pile=pile)

"""The set-up and the four steps of a turn, in the rulebook's order. `fields` has planting and harvesting."""

from msgspec.structs import replace

from companion.builtin.bohnanza.rules.impossible import impossible
from companion.builtin.bohnanza.rules.places import DECK, Place, card_name, place_of, shown
from companion.builtin.bohnanza.rules.refereeing import guesses, piles
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    ROW_CARDS,
    Cards,
    State,
    must_plant,
)
from companion.builtin.bohnanza.rules.variant import Variant
from companion.games.display import Fix
from companion.games.game import Foul, IllegalMove
from companion.wording import Phrase, say


class TurnRules:
    """Carries out one move, changing `state` step by step. A foul stops it, unless it is let stand."""

    def __init__(self, variant: Variant, state: State, *, let_stand: bool) -> None:
        self.variant, self.state, self._let_stand = variant, state, let_stand

    # Set-up: five cards each, in a face-up row or in the hand.

    def deal(self, rows: tuple[Cards, ...]) -> None:
        players = len(self.state.seats)
        if len(rows) != (0 if self.variant.hidden_hands else players) or any(
            len(row) > ROW_CARDS for row in rows
        ):
            raise impossible()
        for seat, row in enumerate(rows, 1):
            self.state = self.state.with_seat(seat, owed=ROW_CARDS)
            for card in row:
                self.draw(seat, card)
        self.state = replace(self.state, dealt=True, in_hands=0 if rows else ROW_CARDS * players)

    # Step 1: plant the first card of your row. You may plant the next one too, but never a third.

    def _plant_from_row(self, card: str, target: Place, *, seen: bool) -> None:
        seat, row = target.seat, Place("row", target.seat)
        self.state = guesses.turn_at_planting(self.variant, self.state, seat)
        turn, first = self.state.turn, self.state.seat(seat).row[0]
        if seat != turn.seat:
            self.foul("out-of-turn", seat, (card,), target, row, active_seat=turn.seat)
            self.state = self.state.with_turn(stray_seat=seat)
            return
        if turn.planted >= MOST_PLANTED:
            self.foul("third-card", seat, (card,), target, row)
        elif turn.drawn and seen:
            # An arm often hides the second card until after the reveal, so only the draw makes it late.
            self.foul("planted-late", seat, (card,), target, row)
        elif card != first:
            self.foul("wrong-card", seat, (card,), target, row, first=card_name(first))
        self.state = self.state.with_turn(planted=turn.planted + 1)

    def _plant_loose(self, card: str, target: Place) -> None:
        """The card was lifted earlier, so its place in the row is no longer known."""
        seat = target.seat
        self.state = guesses.turn_at_planting(self.variant, self.state, seat, loose=True)
        turn = self.state.turn
        if seat == turn.seat:
            if turn.planted >= MOST_PLANTED:
                self.foul("third-card", seat, (card,), target, Place("row", seat))
            self.state = self.state.with_turn(planted=min(turn.planted + 1, MOST_PLANTED))

    # Step 2: turn up two cards. Keep them, or trade them and your row's cards. Every trade has the active
    # player on one side.

    def reveal(self, card: str) -> None:
        if place_of(self.state, card) != DECK:
            raise impossible()
        self._count_reveal(card, Place("offer"))
        self._remove(card, DECK)
        self.state = replace(self.state, offer=(*self.state.offer, card))

    def _count_reveal(self, card: str, target: Place) -> None:
        if self.state.turn.open and not self.variant.hidden_hands:
            return
        self.state = guesses.turn_at_reveal(self.variant, self.state)
        turn = self.state.turn
        if turn.revealed >= REVEALED_CARDS:
            self.foul("third-reveal", turn.seat, (card,), target, DECK)
        elif not turn.revealed and must_plant(self.state, turn.seat):
            self.foul("plant-first", turn.seat, (card,), target, DECK)
        self.state = self.state.with_turn(revealed=turn.revealed + 1, last_planter=0)

    def _trade(self, card: str, source: Place, target: Place) -> None:
        turn = self.state.turn
        if turn.open:
            return
        if not guesses.traders(turn) & {source.seat, target.seat}:
            self.foul("side-trade", source.seat, (card,), target, source, active_seat=turn.seat)
        elif source.seat == turn.seat and must_plant(self.state, turn.seat) and not turn.revealed:
            self.foul("plant-first", turn.seat, (card,), target, source)

    # Step 3: everybody plants what they kept or received. A received card is never traded on.

    def take(self, card: str, target: Place, *, seen: bool = True) -> None:
        """Take a card for the target's owner to plant. Where it comes from tells which step this is."""
        source, seat = place_of(self.state, card), target.seat
        if source.kind in ("field", "discard"):
            raise impossible()
        if source.kind == "row" and source.seat == seat:
            self._plant_from_row(card, target, seen=seen)
        elif source.kind == "loose" and source.seat == seat:
            self._plant_loose(card, target)
        elif source.kind == "row":
            self._trade(card, source, target)
        elif source.kind == "traded" and source.seat != seat:
            self.foul("traded-on", source.seat, (card,), target, source)
        elif source == DECK and self.variant.hidden_hands:
            self.state = guesses.from_hidden_hand(self.variant, self.state, card, target)
        elif source == DECK and (earlier := guesses.earlier_reveal(self.state, card)):
            self.state = earlier
        elif source == DECK:
            self._count_reveal(card, target)
        self._remove(card, source)

    # Step 4: draw three cards onto the right end of your row. No other card ever joins a row.

    def draw(self, seat: int, card: str, *, in_turn: bool = False) -> None:
        source, row = place_of(self.state, card), Place("row", seat)
        if source.kind in ("field", "discard") or source == row or self.variant.hidden_hands:
            raise impossible()
        if guesses.may_come_from_deck(self.state, source, seat):
            self._count_draw(card, row, in_turn=in_turn)
        elif source != Place("loose", seat):
            self.foul("kept", seat, (card,), row, Place("traded", seat))
        self._remove(card, source)
        self.state = self.state.with_seat(seat, row=(*self.state.seat(seat).row, card))

    def _count_draw(self, card: str, row: Place, *, in_turn: bool) -> None:
        seat, turn = row.seat, self.state.turn
        owed = self.state.seat(seat).owed
        if turn.open:
            return
        if owed > 0 and not in_turn:
            self.state = self.state.with_seat(seat, owed=owed - 1)
        elif seat != turn.seat or (must_plant(self.state, seat) and not turn.revealed):
            self.foul("too-many-drawn", seat, (card,), row, DECK)
            self.state = self.state.with_seat(seat, owed=owed - 1)
        else:
            if turn.drawn >= DRAWN_CARDS:
                self.foul("too-many-drawn", seat, (card,), row, DECK)
            self.state = self.state.with_turn(drawn=turn.drawn + 1)

    def draw_hidden(self, seat: int, count: int) -> None:
        turn = self.state.turn
        if not self.variant.hidden_hands or seat != turn.seat or not 0 < count <= DRAWN_CARDS - turn.drawn:
            raise impossible()
        self.state = replace(self.state, in_hands=self.state.in_hands + count).with_turn(
            drawn=turn.drawn + count
        )
        if self.state.turn.drawn == DRAWN_CARDS:
            self.state = guesses.begin_turn(self.variant, self.state, self.state.next_seat)

    # When the deck runs out, the discard pile is shuffled into a new one, until the last pass is over.

    def reshuffle(self, still_on_fields: Cards, *, seen: bool) -> None:
        if self.state.pile.pass_number >= self.variant.passes:
            raise impossible()
        self.state = piles.reshuffled(self.state, still_on_fields, seen=seen)

    # For all the steps.

    def foul(
        self, code: str, seat: int, cards: Cards, lies: Place, belongs: Place, **values: int | Phrase
    ) -> None:
        """Refuse the move, and show that these cards go from where one `lies` to where it `belongs`."""
        if not self._let_stand:
            fixes = tuple(Fix(shown(card), lies.title, belongs.title) for card in cards)
            if cards:
                values["bean"] = card_name(cards[0])
            raise IllegalMove(Foul(code, say(f"bohnanza.foul.{code}", seat=seat, **values), seat, fixes))

    def _remove(self, card: str, source: Place) -> None:
        self.state = piles.removed(self.variant, self.state, card, source)

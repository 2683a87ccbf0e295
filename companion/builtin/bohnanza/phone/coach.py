"""Bohnanza's words for the computer's moves and for hints."""

from companion.builtin.bohnanza.rules.fields import THIRD, has_room
from companion.builtin.bohnanza.rules.moves import (
    Buy,
    Deal,
    Draw,
    GoOn,
    Harvest,
    Move,
    Plant,
    Reorder,
    Reveal,
    RunOut,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import OFFER, Place, card_name, shown
from companion.builtin.bohnanza.rules.state import MOST_PLANTED, ROW_CARDS, State, deck_size
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.games.coach import Coach
from companion.games.display import Shown
from companion.table.evidence import Evidence
from companion.table.layout import Layout
from companion.table.pieces import BACK
from companion.wording import Phrase, say


class BohnanzaCoach(Coach[State, Move]):
    def hand_zone(self, layout: Layout, seat: int) -> str | None:
        """Some gardens have a third field in place of the row. Only the computer does without it."""
        row = Place("row", seat).zone
        if row not in layout.absent_zones:
            return row
        return Place("field", seat, THIRD).zone if seat in self.setup.computer_seats else None

    def allows(self, move: Move, hand_zone: str | None) -> bool:
        return not (isinstance(move, Buy) and hand_zone == Place("field", move.seat, THIRD).zone)

    def hand_over(self, state: State) -> Move | None:
        draw = self.moves.chance(state, self.moves.unseen(state))
        if isinstance(draw, Draw):
            return draw if draw.hidden else GoOn(state.next_seat)
        # A card that goes straight from the deck to a field passes for one from a hidden hand.
        is_unclear = self.game.hides_hands(self.setup) and isinstance(draw, Reveal) and not state.offer
        return GoOn(state.next_seat) if is_unclear and state.turn.cards > MOST_PLANTED else None

    def run_out(self, state: State) -> Move | None:
        """With many cards left by the count, the deck has rather been picked up to be shuffled."""
        is_due = isinstance(self.moves.chance(state, self.moves.unseen(state)), Reveal | Draw)
        return RunOut() if is_due and deck_size(variant_of(self.setup), state)[1] <= ROW_CARDS else None

    def correction(self, state: State, seat: int, evidence: Evidence) -> Move | None:
        """Cards that are drawn together are logged in the order in which they showed."""
        row = state.seat(seat).row
        lying = tuple(placed.face.piece for placed in evidence.zones[Place("row", seat).zone].pieces)
        in_order = tuple(card for card in lying if card in row)
        return (
            Reorder(seat, in_order, excused=True) if in_order != row and len(in_order) == len(row) else None
        )

    def shown(self, piece: str) -> Shown:
        return shown(piece) if piece != BACK and "marker" not in piece else super().shown(piece)

    def place(self, zone: str) -> Phrase:
        owner, _, name = zone.rpartition(".")
        if name.startswith("field"):
            return Place("field", int(owner[4:]), int(name[-1])).title
        if name in ("hand", "marker"):
            return super().place(zone)
        return say(f"bohnanza.place.{name}", seat=int(owner[4:])) if owner else say(f"bohnanza.place.{name}")

    def announcement(self, state: State, move: Move) -> Phrase:
        if isinstance(move, Deal):
            return say("bohnanza.computer.deal")
        if not isinstance(move, Plant):
            return super().announcement(state, move)
        key = "bohnanza.computer.plant-revealed" if move.card in state.offer else "bohnanza.move.plant"
        plant = say(key, seat=move.seat, bean=card_name(move.card), number=move.field)
        if talers := self.gain(state, move):
            return say("bohnanza.computer.harvest", plant=plant, talers=say("bohnanza.score", count=talers))
        return plant

    def next_step(self, state: State) -> Phrase:
        if not (drawn := self.from_the_deck(state)):
            return super().next_step(state)
        is_reveal = drawn[0].target == OFFER.zone
        return say("bohnanza.advice.reveal" if is_reveal else "bohnanza.advice.draw", count=len(drawn))

    def advice(self, state: State, move: Move) -> Phrase:
        match move:
            case Plant():
                return say("bohnanza.advice.plant", bean=card_name(move.card), number=move.field)
            case Harvest():
                return say("bohnanza.advice.harvest", number=move.field)
            case Buy():
                return say("bohnanza.advice.buy")
        return super().advice(state, move)

    def reason(self, state: State, move: Move) -> Phrase:
        if talers := self.gain(state, move):
            return say("bohnanza.why.pays", talers=say("bohnanza.score", count=talers))
        if not isinstance(move, Plant):
            return say("bohnanza.why.room")
        player, bean = state.seat(move.seat), bean_of(move.card)
        cards = player.fields[move.field - 1]
        if not cards:
            return say("bohnanza.why.empty")
        if bean_of(cards[-1]) == bean:
            return say("bohnanza.why.same")
        return super().reason(state, move) if has_room(player, bean) else say("bohnanza.why.cover")

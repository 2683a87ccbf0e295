"""Quanto's words for the computer's moves and for hints."""

from companion.builtin.quanto.rules.cards import (
    ANY,
    card_name,
    card_names,
    number_of,
    numbers_of,
    shown,
    shown_tile,
)
from companion.builtin.quanto.rules.fouls import quanto_of
from companion.builtin.quanto.rules.play import next_seat
from companion.builtin.quanto.rules.state import (
    Action,
    Bank,
    Capture,
    Discard,
    Extend,
    GoOn,
    Move,
    Open,
    State,
)
from companion.builtin.quanto.rules.variant import variant_of
from companion.games.coach import Coach
from companion.games.display import Shown
from companion.games.legal_moves import Transfer
from companion.table.layout import Layout
from companion.table.pieces import BACK
from companion.wording import Phrase, say


class QuantoCoach(Coach[State, Move]):
    suggests_cards = True

    def hand_zone(self, layout: Layout, seat: int) -> str:
        return f"seat{seat}.catch"

    def transfers(self, state: State, move: Move) -> list[Transfer]:
        """Captures go straight onto the pile, since a hand may lie in the catch."""
        moved = super().transfers(state, move)
        return [one._replace(target=one.target.replace(".catch", ".score")) for one in moved]

    def hand_over(self, state: State) -> Move | None:
        seat = next_seat(variant_of(self.setup), state) if state.due == "refill" else None
        return GoOn(seat) if seat else None

    def shown(self, piece: str) -> Shown:
        if piece.startswith("tile."):
            return shown_tile(int(piece.removeprefix("tile.")))
        return super().shown(piece) if piece == BACK else shown(piece)

    def place(self, zone: str) -> Phrase:
        owner, _, name = zone.rpartition(".")
        if name in ("hand", "catch"):
            return say(
                "quanto.place.catch" if name == "catch" else "computer.place.hand", seat=int(owner[4:])
            )
        return say(f"quanto.zone.{name}", seat=int(owner[4:])) if owner else say(f"quanto.zone.{name}")

    def announcement(self, state: State, move: Move) -> Phrase:
        if not isinstance(move, Bank):
            return super().announcement(state, move)
        cards, tile = card_names((move.card, *move.taken)), quanto_of(state, move.owner).tile
        return say("quanto.computer.bank", seat=move.seat, cards=cards, tile=tile)

    def next_step(self, state: State) -> Phrase:
        count = len(self.from_the_deck(state))
        if state.due == "refill" and state.deck > count:
            return say("quanto.computer.refill-and-draw", count=count, seat=state.turn)
        return say(
            "quanto.computer.reveal" if state.due == "reveal" else "quanto.computer.refill", count=count
        )

    def advice(self, state: State, move: Move) -> Phrase:
        if not isinstance(move, Action):
            return super().advice(state, move)
        card = card_name(move.card)
        if isinstance(move, Discard):
            return say("quanto.advice.discard", card=card)
        taken, cards = card_names(move.taken), card_names((move.card, *move.taken))
        match move:
            case Capture():
                return say("quanto.advice.capture", card=card, taken=taken)
            case Open():
                return say("quanto.advice.open", cards=cards, tile=move.tile)
            case Extend():
                return say("quanto.advice.extend", cards=cards, tile=quanto_of(state, move.owner).tile)
            case Bank():
                return say("quanto.advice.bank", cards=cards)

    def reason(self, state: State, move: Move) -> Phrase:
        count = self.gain(state, move)
        match move:
            case Capture() if _is_one_sum(move):
                return say("quanto.why.sum", number=number_of(move.card), count=count)
            case Capture() | Bank():
                return say("quanto.why.wins", count=count)
            case Open():
                return say("quanto.why.heap", tile=move.tile)
            case Extend():
                return say("quanto.why.heap", tile=quanto_of(state, move.owner).tile)
            case Discard() if count:
                return say("quanto.why.one", count=count)
            case Discard() if number_of(move.card) == 2 and state.hands[move.seat - 1] > 1:
                return say("quanto.why.two")
            case Discard() if number_of(move.card) == 3 and state.deck:
                return say("quanto.why.three")
        return say("quanto.why.keep")


def _is_one_sum(move: Capture) -> bool:
    numbers = numbers_of(move.taken)
    return len(numbers) > 1 and ANY not in numbers and sum(numbers) == number_of(move.card)

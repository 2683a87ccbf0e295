"""The rules, and what phones show of them. The hands are secret, so the state knows nothing of them."""

from typing import Annotated

from msgspec import Meta, Struct, convert
from msgspec.structs import replace

from companion.games.display import Board, Choice, Field, Fix, Form, Picks, ZoneView
from companion.games.game import Foul, IllegalMove, Setup
from companion.wording import Phrase, say

from .cards import CARDS, PATH, path_of, shown


class Data(Struct, frozen=True, forbid_unknown_fields=True):
    hop: Annotated[int, Meta(ge=0, le=9)]
    colour: Annotated[int, Meta(ge=0, le=9)]


class Lay(Struct, frozen=True, tag="lay"):
    seat: int
    card: str


class State(Struct, frozen=True):
    turn: int | None
    """None once every path is full."""
    scores: tuple[int, ...]
    laid: tuple[Lay, ...] = ()

    def path(self, seat: int) -> list[str]:
        return [lay.card for lay in self.laid if lay.seat == seat]

    def is_out(self, card: str) -> bool:
        return any(lay.card == card for lay in self.laid)


def broken_rule(state: State, move: Lay) -> str | None:
    if move.seat != state.turn:
        return "out-of-turn"
    if state.laid and CARDS[move.card][1] == CARDS[state.laid[-1].card][1]:
        return "same-number"
    return None


class LilyHopRules:
    state_shape, move_shape = State, Lay

    def __init__(self, setup: Setup) -> None:
        self._setup, self._data = setup, convert(setup.data, Data)

    def start(self) -> State:
        return State(self._setup.first_seat, (0,) * self._setup.players)

    def play(self, state: State, move: Lay, *, let_stand: bool = False) -> State:
        seat, card = move.seat, move.card
        if seat not in self._with_room(state) or card not in CARDS or state.is_out(card):
            raise IllegalMove(Foul("impossible", say("lily-hop.foul.impossible"), seat))
        if not let_stand and (code := broken_rule(state, move)):
            back = Fix(shown(card), say("lily-hop.path"), say("lily-hop.hand"))
            raise IllegalMove(Foul(code, say(f"lily-hop.foul.{code}", seat=seat), seat, (back,)))
        after = replace(self.adjust(state, seat, self._points(state, card)), laid=(*state.laid, move))
        waiting = self._with_room(after)
        return replace(after, turn=min(waiting, key=lambda other: (other <= seat, other), default=None))

    def _with_room(self, state: State) -> list[int]:
        return [seat for seat in self._setup.seats if len(state.path(seat)) < PATH]

    def _points(self, state: State, card: str) -> int:
        if not state.laid:
            return 0
        (colour, number), (last_colour, last_number) = CARDS[card], CARDS[state.laid[-1].card]
        return self._data.hop * (abs(number - last_number) == 1) + self._data.colour * (colour == last_colour)

    def adjust(self, state: State, seat: int, points: int) -> State:
        scores = (score + points * (each == seat) for each, score in enumerate(state.scores, 1))
        return replace(state, scores=tuple(scores))

    def scores(self, state: State) -> tuple[int, ...]:
        return state.scores

    def winners(self, state: State) -> tuple[int, ...]:
        leaders = (seat for seat, score in enumerate(state.scores, 1) if score == max(state.scores))
        return () if state.turn else tuple(leaders)

    def mover(self, move: Lay) -> int:
        return move.seat

    def describe(self, state: State, move: Lay) -> Phrase:
        points = self._points(state, move.card)
        return say("lily-hop.laid", seat=move.seat, card=shown(move.card).label, count=points)

    def board(self, state: State) -> Board:
        last = ZoneView("last", say("lily-hop.last"), tuple(shown(lay.card) for lay in state.laid[-1:]))
        paths = (
            ZoneView(path_of(seat), say("lily-hop.path"), tuple(map(shown, state.path(seat))), seat)
            for seat in self._setup.seats
        )
        headline = say("lily-hop.turn", seat=state.turn) if state.turn else say("lily-hop.over")
        return Board(headline, (last, *paths), state.turn)

    def forms(self, state: State) -> tuple[Form, ...]:
        cards = tuple(Choice(card, shown(card).label, card) for card in CARDS if not state.is_out(card))
        form = Form("lay", say("lily-hop.lay"), (Field("card", say("lily-hop.which"), cards),), at_hand=True)
        return (form,) if state.turn else ()

    def entered(self, state: State, form_id: str, picks: Picks) -> Lay:
        assert state.turn
        return Lay(state.turn, picks["card"][0])

"""The rules, and what phones show of them. A card that the camera missed is played as BACK."""

from typing import Literal

from msgspec import Struct, convert
from msgspec.structs import replace

from companion.games.display import Board, Choice, Field, Form, Picks, ZoneView
from companion.games.game import Foul, IllegalMove, Setup
from companion.table.pieces import BACK
from companion.wording import Phrase, say

from .cards import CARDS, TRICK, shown


class Data(Struct, frozen=True, forbid_unknown_fields=True):
    trump: Literal["green", "red", "gold"]


class Play(Struct, frozen=True, tag="play"):
    seat: int
    card: str


class Gather(Struct, frozen=True, tag="gather"):
    seat: int


Move = Play | Gather


class State(Struct, frozen=True):
    turn: int
    """Who plays next, or gathers a full trick."""
    tricks: tuple[int, ...]
    trick: tuple[Play, ...] = ()
    won: tuple[tuple[int, str], ...] = ()
    """Each card that was gathered, after the seat that has it."""

    @property
    def out(self) -> list[str]:
        return [*(card for _, card in self.won), *(play.card for play in self.trick)]

    @property
    def is_full(self) -> bool:
        return len(self.trick) >= len(self.tricks) or (bool(self.trick) and len(self.out) == len(CARDS))

    @property
    def is_over(self) -> bool:
        return len(self.won) == len(CARDS)


def broken_rule(state: State, move: Move) -> str | None:
    if isinstance(move, Play):
        return "out-of-turn" if move.seat != state.turn or state.is_full else None
    if not state.is_full:
        return "too-early"
    may_have_won = Play(move.seat, BACK) in state.trick or state.trick[0].card == BACK
    return None if move.seat == state.turn or may_have_won else "not-yours"


class AcornsRules:
    state_shape, move_shape = State, Move

    def __init__(self, setup: Setup) -> None:
        self._setup, self._trump = setup, convert(setup.data, Data).trump

    def start(self) -> State:
        return State(self._setup.first_seat, (0,) * self._setup.players)

    def play(self, state: State, move: Move, *, let_stand: bool = False) -> State:
        if move.seat not in self._setup.seats or not self._is_possible(state, move):
            raise IllegalMove(Foul("impossible", say("acorns.foul.impossible"), move.seat))
        if not let_stand and (code := broken_rule(state, move)):
            raise IllegalMove(Foul(code, say(f"acorns.foul.{code}", seat=move.seat), move.seat))
        if isinstance(move, Gather):
            won = (*state.won, *((move.seat, play.card) for play in state.trick))
            return replace(self.adjust(state, move.seat, 1), turn=move.seat, trick=(), won=won)
        after = replace(state, trick=(*state.trick, move), turn=move.seat % self._setup.players + 1)
        return replace(after, turn=self._winner(after.trick)) if after.is_full else after

    def _is_possible(self, state: State, move: Move) -> bool:
        if isinstance(move, Gather):
            return bool(state.trick)
        is_new = move.card == BACK or (move.card in CARDS and move.card not in state.out)
        return is_new and len(state.out) < len(CARDS)

    def _winner(self, trick: tuple[Play, ...]) -> int:
        def strength(play: Play) -> tuple[bool, bool, int]:
            (colour, number), (led, _) = (CARDS.get(one.card, ("", 0)) for one in (play, trick[0]))
            return colour == self._trump, colour == led, number

        return max(trick, key=strength).seat

    def adjust(self, state: State, seat: int, points: int) -> State:
        tricks = list(state.tricks)
        tricks[seat - 1] += points
        return replace(state, tricks=tuple(tricks))

    def scores(self, state: State) -> tuple[int, ...]:
        return state.tricks

    def winners(self, state: State) -> tuple[int, ...]:
        most = max(state.tricks)
        return tuple(seat for seat in self._setup.seats if state.is_over and state.tricks[seat - 1] == most)

    def mover(self, move: Move) -> int:
        return move.seat

    def describe(self, state: State, move: Move) -> Phrase:
        if isinstance(move, Gather):
            return say("acorns.gathered", seat=move.seat)
        return say("acorns.played", seat=move.seat, card=shown(move.card).label)

    def board(self, state: State) -> Board:
        trick = ZoneView(TRICK, say("acorns.trick"), tuple(shown(play.card) for play in state.trick))
        if state.is_over:
            return Board(say("acorns.over"), (trick,))
        headline = say("acorns.to-gather" if state.is_full else "acorns.to-play", seat=state.turn)
        return Board(headline, (trick,), state.turn)

    def forms(self, state: State) -> tuple[Form, ...]:
        if state.is_full:
            return (Form("gather", say("acorns.gather"), at_hand=True),)
        cards = tuple(Choice(card, shown(card).label, card) for card in CARDS if card not in state.out)
        play = Form("play", say("acorns.play"), (Field("card", say("acorns.which"), cards),), at_hand=True)
        return () if state.is_over else (play,)

    def entered(self, state: State, form_id: str, picks: Picks) -> Move:
        return Gather(state.turn) if form_id == "gather" else Play(state.turn, picks["card"][0])

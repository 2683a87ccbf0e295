"""Trades between people and the computer, as questions and forms."""

from collections.abc import Iterator, Sequence
from typing import Any

from companion.errors import CompanionError
from companion.games.coach import Coach
from companion.games.display import Board, Choice, Field, Form, Picks, Prompt
from companion.games.legal_moves import Hand, Offer, Transfer, hand_of
from companion.match.seat.pictures import arrows, marks
from companion.match.seat.thinking import Position
from companion.referee.turns.watcher import seat_and_name
from companion.wording import Phrase, say

ACCEPT, DECLINE = "accept-trade", "decline-trade"


def question(coach: Coach[Any, Any], state: Any, offer: Offer[Any], seat: int, board: Board) -> Prompt:
    """The computer's offer to a person."""
    gets, gives = _sides(coach, state, offer, seat)
    wanted, offered = _names(coach, gets), _names(coach, gives)
    if wanted and offered:
        text = say("computer.offer.swap", seat=seat, to_seat=offer.to, wanted=wanted, offered=offered)
    elif wanted:
        text = say("computer.offer.ask", seat=seat, to_seat=offer.to, wanted=wanted)
    else:
        text = say("computer.offer.gift", seat=seat, to_seat=offer.to, offered=offered)
    actions = (Form(ACCEPT, say("common.yes")), Form(DECLINE, say("common.no")))
    fixes, spots = arrows(coach, (*gives, *gets)), marks(coach, (*gives, *gets), board)
    return Prompt("question", "computer-offer", text, seat, fixes, actions, spots=spots)


class Stall:
    """What one person can offer one computer now. They pick what they give and what they get by its look."""

    def __init__(self, coach: Coach[Any, Any], seat: int, position: Position) -> None:
        _, state, computer, hand = position
        self.seat = seat
        self._offers: dict[tuple[tuple[str, ...], ...], Offer[Any]] = {}
        choices: tuple[dict[str, Choice], ...] = ({}, {})
        for offer in _possible(coach, state, seat, computer, hand):
            picked = []
            for side, known in zip(_sides(coach, state, offer, seat), choices, strict=True):
                shown = {coach.look(one.piece): coach.shown(one.piece) for one in side}
                for look, piece in shown.items():
                    known.setdefault(look, Choice(piece.face, piece.label, piece.face))
                picked.append(tuple(known[look].value for look in shown))
            self._offers.setdefault(tuple(picked), offer)
        got, given = (tuple(side.values()) for side in choices)
        fields = (
            Field("give", say("computer.trade.give", seat=seat), given, least=0),
            Field("get", say("computer.trade.get", seat=seat), got, least=0),
        )
        title = say("computer.trade.with", seat=seat, other_seat=computer)
        self.form = Form(f"offer:{seat}:{computer}", title, tuple(field for field in fields if field.choices))

    def offer(self, picks: Picks) -> Offer[Any]:
        if found := self._offers.get((tuple(picks.get("get", ())), tuple(picks.get("give", ())))):
            return found
        raise CompanionError(say("computer.trade.impossible"))


def _possible(
    coach: Coach[Any, Any], state: Any, seat: int, computer: int, hand: Hand
) -> Iterator[Offer[Any]]:
    for offer in coach.moves.offers(state, seat):
        if offer.to == computer and coach.moves.granted(state, offer, hand) is not None:
            yield offer


def _sides(
    coach: Coach[Any, Any], state: Any, offer: Offer[Any], seat: int
) -> tuple[list[Transfer], list[Transfer]]:
    """What the seat that offers gets, and what it gives."""
    moved = coach.moves.transfers(state, offer.move, coach.moves.carry_out(state, offer.move))
    gets = [one for one in moved if seat_and_name(one.target)[0] == seat and one.source != hand_of(seat)]
    return gets, [one for one in moved if seat_and_name(one.target)[0] == offer.to]


def _names(coach: Coach[Any, Any], transfers: Sequence[Transfer]) -> list[Phrase]:
    return [coach.shown(one.piece).label for one in transfers]

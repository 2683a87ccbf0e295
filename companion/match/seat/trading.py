"""The course of a trade with the computer: an offer, and a yes or a no."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from companion.games.coach import Coach
from companion.games.display import Board, Picks, Prompt
from companion.games.legal_moves import Offer
from companion.match.seat import thinking, trades
from companion.match.seat.announced import PATIENCE_NS
from companion.match.seat.thinking import Position, Think, Thought
from companion.table.evidence import SECOND
from companion.wording import say

REPLY_NS = 6 * SECOND


class Made(NamedTuple):
    offer: Offer[Any]
    seat: int
    at_ns: int


class Trading:
    """`position` gives what a computer knows, or None while it lacks cards. Agreed moves go to `announce`."""

    def __init__(
        self,
        coach: Coach[Any, Any],
        think: Think,
        position: Callable[[int], Position | None],
        announce: Callable[[Any], None],
    ) -> None:
        self._coach, self._position, self._announce = coach, position, announce
        self._computers, self._thought = coach.setup.computer_seats, Thought(think)
        self.open: Made | None = None
        self.refused: tuple[Offer[Any], ...] = ()
        """The computer's offers of this turn that were."""
        self.reply: tuple[Prompt, int] | None = None
        self._stalls: tuple[object, list[trades.Stall]] = (None, [])

    def tick(self, now_ns: int, *, can_wait: bool) -> None:
        """With a camera, play goes on over an offer that nobody answers. By hand, it `can_wait`."""
        if self.reply and now_ns - self.reply[1] >= REPLY_NS:
            self.reply = None
        if self.open is None:
            return
        offer, seat, at_ns = self.open
        if offer.to not in self._computers:
            if not can_wait and now_ns - at_ns >= PATIENCE_NS:
                self._settle(self.open, None)
        elif (position := self._position(offer.to)) and self._thought.is_ready(
            thinking.answer, position, offer
        ):
            move = self._thought.answer
            if seat not in self._computers:
                text = say("computer.trade.no" if move is None else "computer.trade.yes", seat=offer.to)
                self.reply = Prompt("notice", "computer-reply", text, offer.to), now_ns
            self._settle(self.open, move)

    def proposal(self, now_ns: int) -> Made | None:
        """In a person's turn the first computer that can may ask for a trade, until it has been refused."""
        for seat in () if self.refused else self._computers:
            position = self._position(seat)
            if position and next(iter(self._coach.moves.offers(position.state, seat, position.hand)), None):
                offer = self._thought.is_ready(thinking.propose, position) and self._thought.answer
                return Made(offer, seat, now_ns) if offer else None
        return None

    def act(self, action_id: str, picks: Picks, now_ns: int) -> bool:
        """False if the action is not about a trade."""
        if action_id in (trades.ACCEPT, trades.DECLINE) and self.open:
            self._settle(self.open, self.open.offer.move if action_id == trades.ACCEPT else None)
            return True
        for stall in (stall for stall in self._stalls[1] if stall.form.id == action_id):
            self.open, self.reply = Made(stall.offer(picks), stall.seat, now_ns), None
            return True
        return False

    def question(self, state: Any, board: Board) -> Prompt | None:
        if self.open is None or self.open.offer.to in self._computers:
            return None
        return trades.question(self._coach, state, self.open.offer, self.open.seat, board)

    def invitation(self) -> Iterator[Prompt]:
        """For as long as people may offer a trade."""
        positions = [position for seat in self._computers if (position := self._position(seat))]
        if self._stalls[0] != positions:
            people = self._coach.setup.people
            stalls = (trades.Stall(self._coach, seat, position) for seat in people for position in positions)
            self._stalls = positions, [stall for stall in stalls if stall.form.fields]
        if self.open is None and (forms := tuple(stall.form for stall in self._stalls[1])):
            yield Prompt("step", "trade-with-computer", say("computer.trade.any"), actions=forms)

    def _settle(self, made: Made, move: Any) -> None:
        self.open = None
        if move is not None:
            self._announce(move)
        elif made.seat in self._computers:
            self.refused += (made.offer,)

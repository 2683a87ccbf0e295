"""The hint that the whole table sees and hears, after a Help card or a tap."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from companion.games.coach import Coach
from companion.games.display import Prompt
from companion.log.ledger import Ledger
from companion.match.seat.advice import Advice, advise
from companion.match.seat.blinkers import Blinkers
from companion.match.seat.open_hand import lying_in
from companion.match.seat.thinking import Position, Think, Thought
from companion.referee.referee import Outlook
from companion.table.evidence import SECOND, Evidence
from companion.table.layout import Layout

# Long enough to lay out a hand, hear the hint and find its cards.
SHOWN_NS = 40 * SECOND
# Whoever lays cards out one by one has finished when none came for this long.
LAID_OUT_NS = SECOND


@dataclass
class _Asked:
    seat: int
    at_ns: int
    zone: str | None = None
    """Where the camera looks for the seat's hidden cards."""
    cards: tuple[str, ...] = ()
    state: Any = None
    """The one that has been answered."""
    advice: Advice | None = None
    prompt: Prompt | None = None


class Hints:
    """Nothing of a hint is logged. Hidden cards count only while they lie face up on their owner's mat."""

    def __init__(
        self, coach: Coach[Any, Any], ledger: Ledger[Any, Any], think: Think, layout: Callable[[], Layout]
    ) -> None:
        self._coach, self._ledger, self._layout, self._thought = coach, ledger, layout, Thought(think)
        self._asked: _Asked | None = None
        self._blinkers: Blinkers | None = None
        self._shown: dict[str, set[str]] = {}
        """By zone: the cards that were laid out for a hint, and are no move."""
        self._laid_ns = self._now_ns = 0

    def ask(self, seat: int) -> None:
        if seat in self._coach.setup.people:
            self._asked = _Asked(seat, self._now_ns)

    def follow(self, evidence: Evidence) -> Evidence:
        """The evidence for the referee."""
        coach, asked = self._coach, self._asked
        if asked and coach.game.hides_hands(coach.setup):
            asked.zone = coach.hand_zone(self._layout(), asked.seat)
        if asked and (name := asked.zone) and (zone := evidence.zones[name]).settled:
            cards = lying_in(coach, self._ledger.state, zone)
            # Taking them up again changes nothing.
            if set(cards) - set(asked.cards) and len(cards) == len(zone.pieces):
                asked.cards, self._laid_ns = cards, evidence.at_ns
                self._shown[name], self._blinkers = set(cards), self._blinkers or Blinkers()
        for name, shown in self._shown.items():
            lying = {placed.face.piece for placed in evidence.zones[name].pieces}
            # The last one, with other cards beside it, is being played.
            self._shown[name] = set() if len(shown & lying) == 1 < len(lying) else shown & lying
        return self._blinkers.without(evidence, dict(self._shown)) if self._blinkers else evidence

    def tick(self, now_ns: int) -> None:
        self._now_ns, asked, state = now_ns, self._asked, self._ledger.state
        if asked is None:
            return
        if (
            now_ns - asked.at_ns >= SHOWN_NS
            or (asked.prompt and state != asked.state)
            or self._ledger.winners
        ):
            self._asked = None
        elif not asked.cards or now_ns - self._laid_ns >= LAID_OUT_NS:
            position = Position(self._coach.setup, state, asked.seat, asked.cards)
            if self._thought.is_ready(advise, position) and self._thought.answer is not asked.advice:
                asked.state, asked.advice = state, self._thought.answer
                asked.prompt = self._thought.answer.prompt(
                    self._coach, asked.seat, self._coach.rules.board(state), asked.zone
                )

    def added_to(self, outlook: Outlook) -> Outlook:
        prompt = self._asked and self._asked.prompt
        return replace(outlook, prompts=(*outlook.prompts, prompt)) if prompt else outlook

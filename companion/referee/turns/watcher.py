"""What a card game tells the turn referee: which moves would explain the clues on the table."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple

from companion.games.display import Picks, Prompt
from companion.games.game import Foul, Move, State
from companion.referee.turns.costs import GUESSES, Cost
from companion.table.evidence import Evidence
from companion.table.history import Clue, History, Kind

__all__ = ["FOUL_AFTER_S", "Debt", "Explanation", "Remark", "Told", "Watcher", "by_hand_of", "seat_and_name"]

FOUL_AFTER_S = 3.0
"""Half-made moves look like fouls, and people mend their own slips within about this time."""


@cache
def seat_and_name(zone: str) -> tuple[int, str]:
    """`seat2.row` is seat 2's `row`. A shared zone is seat 0's."""
    owned = re.fullmatch(r"seat(\d+)\.(.+)", zone)
    return (int(owned[1]), owned[2]) if owned else (0, zone)


def by_hand_of(seat: int, clues: Iterable[Clue]) -> tuple[Cost, ...]:
    """What it costs to put these clues down to this seat, by the arms that were seen."""
    arms = [clue.seats for clue in clues if clue.seats]
    return (Cost.OTHER_HAND,) if sum(seat not in seats for seats in arms) * 2 > len(arms) else ()


class Debt(NamedTuple):
    """What a clue costs a story that has not explained it: at first, and when it never does."""

    at_first: float
    at_last: float
    overdue_ns: float = math.inf
    """The move that it belongs to is known to be over by then, so the search waits no longer for it."""


class Explanation(NamedTuple):
    """Moves that would have left these clues. They may be illegal: the rules then name the foul."""

    moves: tuple[Any, ...]
    clues: tuple[Clue, ...] = ()
    costs: tuple[Cost, ...] = ()
    only_if_legal: bool = False
    """It is a guess, and too thin to accuse anybody on."""
    if_refused: bool = False
    """It is tried only if the rules refused the last explanation before it that does not say so."""


@dataclass(frozen=True, eq=False, slots=True)
class Told(Generic[State, Move]):
    """One move of a story."""

    earlier: "Told[State, Move] | None"
    before: State
    move: Move
    after: State
    foul: Foul | None
    explanation: Explanation

    def before_it(self) -> Iterator["Told[State, Move]"]:
        """The story's earlier moves, the latest first, apart from those of the same explanation."""
        told = self.earlier
        while told is not None:
            if told.explanation is not self.explanation:
                yield told
            told = told.earlier

    @property
    def unchecked(self) -> bool:
        return any(cost in (Cost.UNSEEN, Cost.UNEXPLAINED) for cost in self.explanation.costs)


@dataclass(frozen=True)
class Remark:
    """A step, notice, question or foul that follows from the table as it lies, and not from a move.

    It is known by its code and seat. It is shown once it has been made for `after_s` without a break,
    logged once unless it is a step, and gone when it is no longer made or has been answered. The referee
    adds "let it stand" to a foul without actions, and gives a question its best guess when a recording ends.
    """

    prompt: Prompt
    after_s: float = 0.0


class Watcher(ABC, Generic[State, Move]):
    """One match's way of reading the table. A game fills in the abstract methods, and perhaps the others."""

    BLIND: ClassVar[tuple[Cost, ...]] = (*GUESSES, Cost.GLIMPSED)
    """A table that often needs these assumptions hides too much for its last scores to go unconfirmed."""

    def __init__(self) -> None:
        self.history = History(self.wants)
        self.scores_are_pieces = True
        """False where the phone alone keeps the score, so that people have nothing to count."""
        self.hands_are_secret = True
        """A card is then logged only once the hand has let go of it, which takes half a second more."""

    def observe(self, evidence: Evidence) -> None:
        self.history.follow(evidence)

    def wants(self, kind: Kind, zone: str) -> bool:
        """Whether such clues matter in that zone."""
        return kind in ("came", "left")

    @abstractmethod
    def places(self, state: State) -> Mapping[str, str]:
        """The zone of each piece that lies face up in this state."""

    @abstractmethod
    def debt(self, state: State, clue: Clue) -> Debt | None:
        """None if the state already agrees with the clue."""

    @abstractmethod
    def explanations(
        self, state: State, clues: Sequence[Clue], hints: Sequence[Clue]
    ) -> Iterable[Explanation]:
        """Ways to explain some of the open clues. `hints` are the latest nudges, shown cards and pauses."""

    def merge_key(self, state: State) -> Hashable:
        """Two stories that agree on this, and on their open clues, are merged."""
        return state

    def surprises(self, before: State, after: State) -> tuple[Cost, ...]:
        """What a step from one state to the other assumes, apart from what its explanation lists."""
        return ()

    def write_off(self, state: State, clue: Clue) -> tuple[Move, ...]:
        """Moves that make the state agree with a clue that has stayed unexplained."""
        return ()

    def strain(self, state: State, still_s: float) -> float:
        """What it costs to be in this state when the table has not changed for so long."""
        return 0.0

    def patience_s(self, told: Told[State, Move]) -> float:
        """How long a foul must lie before it is called. Infinity unless all that it rests on was seen."""
        return math.inf if told.unchecked else FOUL_AFTER_S

    def speaks_for_itself(self, told: Told[State, Move]) -> bool:
        """Whether it is a foul whatever came before. Others are doubted after a guess or a pause."""
        return False

    def may_go_on(self, told: Told[State, Move]) -> bool:
        """Whether the game's last move may be half of a slow one. The end is not final while it may."""
        return False

    def remarks(self, state: State, clues: Sequence[Clue], still_s: float) -> Iterable[Remark]:
        """What is left to do, reminders, questions, and fouls that are no move; the most urgent first."""
        return ()

    def answer(self, state: State, action_id: str, picks: Picks) -> Sequence[Move]:
        """The moves that an action of a remark stands for, perhaps none."""
        return ()

    def as_it_lies(self, state: State) -> Move | None:
        """A move that sets the visible cards to what the table shows; None if that makes no sense now."""
        return None

    def sees_every_point(self) -> bool:
        """False if a point can be scored at this table that leaves no clue: last scores need confirming."""
        return True

    def accounts_for_every_card(self, state: State) -> bool:
        """Whether each card has its place in the state, so that no point can have been missed after all."""
        return False

    def invents_a_card(self, told: Told[State, Move]) -> bool:
        """Whether the move needs a card from a place that lacked none. Its points then need confirming."""
        return False

    def confirms(self, state: State, seat: int) -> bool:
        """Whether the table itself shows that this seat's score is right."""
        return False

    def spread_out(self, state: State, seat: int, since_ns: int) -> int | None:
        """The seat's final score by what it has spread under the camera since then, if anything."""
        return None

"""What a game with turns tells the turn referee, so that it can find the story behind the table.

The referee weighs stories: sequences of moves from the committed state. A story's weight is the cost of
its moves, FOUL for each that the rules refuse, and how badly its last state fits the table. The lightest
wins. So a foul is a move like any other: propose what the table shows, and `Rules.play` names the rule.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar, runtime_checkable

from companion.games.display import Picks
from companion.games.game import Move, State
from companion.referee.turns.watcher import FOUL_AFTER_S as FOUL_AFTER_S
from companion.referee.turns.watcher import Remark as Remark
from companion.table.evidence import Evidence

View = TypeVar("View")

MISFIT = 100.0
"""The weight of one thing on the table that a story leaves unexplained."""
FOUL = 60.0
"""An illegal move beats no explanation, and loses to any legal story that is less far-fetched than this."""
STILL_STEPS_S = (1.0, 3.0, 10.0, 20.0)
"""The referee looks again when the table has lain unchanged for each of these times."""


@dataclass(frozen=True)
class Lead(Generic[Move]):
    """A move that the table suggests, legal or not. One that cannot be carried out at all is dropped."""

    move: Move
    cost: float = 1.0
    """Never negative. More for a move that assumes more."""
    unchecked: bool = False
    """The camera could not check it."""
    alternatives: tuple["Lead[Move]", ...] = ()
    """Other readings of the same evidence. For as long as the move is provisional, each is weighed in its
    place with the later moves played again, so evidence that comes much later can still decide."""


@dataclass(frozen=True)
class Findings(Generic[Move]):
    """How one state compares with the table."""

    misfits: int = 0
    """Things seen that the state does not account for. "Cannot see" is none, nor is a legal move's start."""
    strain: float = 0.0
    """Weight for what is odd but possible: a move half made, a refill forgotten, a card in the air."""
    leads: Iterable[Lead[Move]] = ()
    """The likeliest first. Read only if a longer story could be lighter, so a generator saves work.
    Where orders come to the same, offer one of them."""
    partial: bool = False
    """The view shows only part of a change, so no move's `alternatives` are weighed yet."""
    to_go: float | None = None
    """How far from done this state seems, which orders the search. By default its misfits and strain do."""


class Inference(Protocol[State, Move, View]):  # type: ignore[misc]  # State is invariant, as in Rules.
    """One match's way of reading the table. Set-up is a move too: a lead from the start state."""

    def look(self, evidence: Evidence, state: State, still_s: float) -> View:
        """Digest the table. The only method that may remember things; the memory is lost on a restart.

        A zone that is not `settled` holds what it held when it last was, less what has turned up elsewhere.
        `state` ends the story so far. `still_s` is 0, the last of STILL_STEPS_S that has passed with no
        change, or infinity when a recording has ended. While views compare equal, nothing is searched.
        """

    def examine(self, state: State, view: View) -> Findings[Move]:
        """Called for every state that the search reaches, so keep it cheap."""

    def doubts(self, before: State, move: Move, view: View, *, stuck: bool) -> bool:
        """Whether to try other stories from just before this provisional move. An illegal one always is.

        `stuck` is set on a second round, when the best story so far has a new foul or a misfit.
        """

    def certain(self, before: State, move: Move, view: View) -> bool:
        """Whether the camera sees enough, right now, to accuse somebody of this illegal move."""

    def final_moves(self, states: Sequence[State], moves: Sequence[Move], view: View) -> int:
        """How many of the provisional moves to commit. `states[i]` is before `moves[i]`; one more ends it."""

    def remarks(self, state: State, view: View) -> Iterable[Remark]:
        """What is left to do, reminders, questions, and fouls that are no move; the most urgent first."""

    def answer(self, state: State, view: View, action_id: str, picks: Picks) -> Sequence[Move]:
        """The moves that an action of a remark stands for, perhaps none. They commit the story."""

    def as_it_lies(self, state: State, view: View) -> Move | None:
        """A move that sets the visible cards to what the table shows; None if that makes no sense now."""


@runtime_checkable
class Chronicler(Protocol):
    """An inference that goes by the order in which things happened may have these two methods as well."""

    def glance(self, evidence: Evidence) -> None:
        """Called before `look` with every revision of the evidence, as it is: settled or not."""

    def cost_now(self, before: Any, lead: Lead[Any], view: Any) -> float:
        """What a provisional move costs in this view. An arm may since have uncovered an earlier event."""

"""What a match may ask besides of a referee whose game is a race with buzzers."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from companion.referee.referee import Press

BY_MISTAKE = "by-mistake"
"""The id of the action that withdraws the press which a question is about. Undo does that first."""


@runtime_checkable
class CanWait(Protocol):
    """A referee that starts the play by itself, and can put that off while the rules are explained."""

    def hold_start(self, *, held: bool) -> None: ...


@runtime_checkable
class AsksAboutPresses(Protocol):
    """A referee that logs some presses only once people have said what they were."""

    def waiting_presses(self) -> Sequence[Press]: ...

    def ask_again(self, presses: Sequence[Press]) -> None:
        """After a restart, and before the first frame."""

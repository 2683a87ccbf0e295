"""What a match may ask besides of a referee whose game is a race with buzzers."""

from typing import Protocol, runtime_checkable

BY_MISTAKE = "by-mistake"
"""The id of the action that withdraws the press which a question is about. Undo does that first."""


@runtime_checkable
class CanWait(Protocol):
    """A referee that starts the play by itself, and can put that off while the rules are explained."""

    def hold_start(self, *, held: bool) -> None: ...

"""The referee of a game that the camera cannot follow."""

from typing import Any

from companion.games.display import Picks
from companion.log.ledger import Ledger
from companion.referee.referee import Outlook, Press
from companion.table.evidence import Evidence


class ByHand:
    """It shows the board, and takes no notice of the table: people enter every move."""

    def __init__(self, ledger: Ledger[Any, Any]) -> None:
        self._ledger = ledger
        self._outlook: Outlook | None = None

    def observe(self, evidence: Evidence) -> None:
        pass

    def press(self, press: Press) -> None:
        pass

    def tick(self, now_ns: int) -> None:
        pass

    def act(self, action_id: str, picks: Picks) -> None:
        """It asks nothing."""

    def log_changed(self, *, taken_back: bool) -> None:
        self._outlook = None

    def finish(self) -> None:
        """Nothing is provisional."""

    def outlook(self) -> Outlook:
        self._outlook = self._outlook or Outlook(self._ledger.rules.board(self._ledger.state))
        return self._outlook

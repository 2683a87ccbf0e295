"""Which referee a game gets."""

from collections.abc import Callable
from typing import Any

from companion.games.shelf import has_part, part_of
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.referee.by_hand import ByHand
from companion.referee.referee import Referee


def referee_for(header: Header, ledger: Ledger[Any, Any], elapsed_ms: Callable[[int], int]) -> Referee:
    if not has_part(header.setup.game, "watching"):
        return ByHand(ledger)
    referee: Referee = part_of(header.setup.game, "watching").make_referee(header, ledger, elapsed_ms)
    return referee

"""Reads a game of Quanto from the table."""

from collections.abc import Callable
from typing import Any

from companion.builtin.quanto.watching.watcher import QuantoWatcher
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.referee.referee import Referee
from companion.referee.turns.referee import CardReferee


def make_referee(header: Header, ledger: Ledger[Any, Any], _elapsed_ms: Callable[[int], int]) -> Referee:
    return CardReferee(ledger, QuantoWatcher(header.setup), calls_fouls=not header.setup.just_keeps_score)

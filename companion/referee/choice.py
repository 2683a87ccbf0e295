"""Which referee a game gets."""

from collections.abc import Callable
from typing import Any

from companion.games.bohnanza.watching.inference import BohnanzaInference
from companion.games.quanto.inference import QuantoInference
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.referee.claims import ClaimReferee
from companion.referee.referee import Referee
from companion.referee.turns import TurnReferee


def referee_for(header: Header, ledger: Ledger[Any, Any], elapsed_ms: Callable[[int], int]) -> Referee:
    if header.setup.game == "bohnanza":
        return TurnReferee(ledger, BohnanzaInference(header.setup))
    if header.setup.game == "quanto":
        return TurnReferee(ledger, QuantoInference(header.setup))
    return ClaimReferee(header, ledger, elapsed_ms)

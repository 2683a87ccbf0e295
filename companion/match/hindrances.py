"""Tells people, and the referee, where the table cannot be read or holds an odd piece."""

from dataclasses import replace
from typing import Any

from companion.games.display import Prompt
from companion.games.game import Game
from companion.log.ledger import Ledger
from companion.match.odd_pieces import OddPieces
from companion.table.evidence import Evidence, Sighting
from companion.table.table import Table
from companion.wording import Phrase, say

CANNOT_SEE = "cannot-see"
MISLEADING = frozenset({CANNOT_SEE, "piece-twice", "mat-twice", "piece-too-large"})
"""The codes of those that can make a score wrong."""


class Hindrances:
    def __init__(self, game: Game[Any, Any], ledger: Ledger[Any, Any]) -> None:
        self._ledger, self._odd = ledger, OddPieces(game)
        self._logged: set[str] = set()
        self.prompts: tuple[Prompt, ...] = ()

    def follow(self, sighting: Sighting, table: Table) -> Evidence:
        """The table's evidence, in which the zones with odd pieces count as unreadable too."""
        evidence = table.evidence
        self._odd.follow(sighting, table)
        prompts = [Prompt("notice", CANNOT_SEE, _cannot_see(table))] if evidence.blind else []
        prompts += [Prompt("notice", odd.code, odd.text) for odd in self._odd.lying]
        self.prompts = () if self._ledger.winners else tuple(prompts)
        for prompt in self.prompts:
            # Once is enough for the log, however often it comes and goes.
            if prompt.code not in self._logged:
                self._logged.add(prompt.code)
                self._ledger.note("notice", prompt.code, prompt.text)
        blind = evidence.blind.union(*(odd.zones for odd in self._odd.lying))
        return evidence if blind == evidence.blind else replace(evidence, blind=blind)


def _cannot_see(table: Table) -> Phrase:
    blind = table.evidence.blind
    mats = [mat for mat in table.places.mats.values() if any(zone.name in blind for zone in mat.zones)]
    places = [
        say("referee.blind.seat", seat=seat) if seat else say("referee.blind.middle")
        for seat in sorted({mat.seat or 0 for mat in mats})
    ]
    where = [say("referee.blind.table")] if table.evidence.sees_nothing else places
    return say("referee.cannot-see", places=where, cause=say(f"referee.blind.{table.sight.cause}"))

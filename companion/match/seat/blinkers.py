"""What a game's referee is not shown of the table."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from companion.games.display import Board
from companion.table.evidence import Evidence, Presence, ZoneEvidence


class Blinkers:
    """Keeps cards that lie face up from the referee, for whom they are still in a hand."""

    def __init__(self) -> None:
        self._given: tuple[Mapping[str, ZoneEvidence], Mapping[str, Collection[str]]] | None = None
        self._zones: Mapping[str, ZoneEvidence] = {}
        self._changes = 0

    def without(self, evidence: Evidence, hidden: Mapping[str, Collection[str]]) -> Evidence:
        """`hidden` lists pieces by zone. As in all evidence, what has not changed stays the same object."""
        if self._given is None or self._given[0] is not evidence.zones or self._given[1] != hidden:
            self._changes += self._given is not None and self._given[1] != hidden
            zones = dict(evidence.zones)
            for name in hidden.keys() & zones.keys():
                rest = tuple(placed for placed in zones[name].pieces if placed.face.piece not in hidden[name])
                zone, old = replace(zones[name], pieces=rest), self._zones.get(name)
                zones[name] = old if old is not None and old == zone else zone
            self._given, self._zones = (evidence.zones, hidden), zones
        glimpses = {
            piece: glimpse
            for piece, glimpse in evidence.glimpses.items()
            if piece not in hidden.get(glimpse.zone or "", ())
        }
        return replace(
            evidence, zones=self._zones, glimpses=glimpses, revision=evidence.revision + self._changes
        )


class ComputerBlinkers:
    """Hides the computer's hands, and cards that the log has moved on though the camera never saw them go."""

    def __init__(self, computers: Iterable[int]) -> None:
        self._blinkers, self._armless = Blinkers(), frozenset(computers)
        self._hands: dict[str, set[str]] = {}
        self._ghosts: dict[str, set[str]] = {}

    def view(self, evidence: Evidence, hand_zones: Iterable[str] | None) -> Evidence:
        """With no `hand_zones` the game is over: a pile may be spread out there, beside the last cards."""
        zones = evidence.zones
        if hand_zones is not None:
            self._hands = {name: {placed.face.piece for placed in zones[name].pieces} for name in hand_zones}
        ghosts = {name: cards & _unread(zones[name]) for name, cards in self._ghosts.items()}
        self._ghosts = {name: cards for name, cards in ghosts.items() if cards}
        seen = self._blinkers.without(evidence, self._ghosts | self._hands)
        return replace(seen, seating=evidence.seating._replace(armless=self._armless))

    def start_again(self, evidence: Evidence, board: Board) -> None:
        """The referee will compare the table with this board, and would take a ghost for a new card."""
        self._ghosts = {
            view.name: _unread(evidence.zones[view.name]) - {shown.face for shown in view.pieces}
            for view in board.zones
            if view.style != "pile" and view.name in evidence.zones
        }


def _unread(zone: ZoneEvidence) -> set[str]:
    return {placed.face.piece for placed in zone.pieces if placed.presence is not Presence.THERE}

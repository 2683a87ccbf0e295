"""The table with each zone as it last settled, since somebody's arm is always somewhere."""

from dataclasses import replace

from companion.table.evidence import Evidence, ZoneEvidence
from companion.table.pieces import BACK


class SettledTable:
    def __init__(self) -> None:
        self.evidence = Evidence()
        self.changed_ns = 0
        """When a piece last came, went or moved, in any zone."""
        self._zones: dict[str, ZoneEvidence] = {}
        self._places: dict[str, str] = {}
        self._gone: dict[str, str] = {}

    def follow(self, evidence: Evidence) -> bool:
        """Take in the latest evidence, and say whether that changed anything."""
        changed = False
        for name, zone in evidence.zones.items():
            held = self._zones.get(name)
            if zone is held:
                continue
            self.changed_ns = max(self.changed_ns, zone.changed_ns)
            if zone.settled:
                self._settle(zone)
            elif held is None:
                self._zones[name] = ZoneEvidence(name)
            elif held.settled:
                self._zones[name] = replace(held, settled=False, clear=False)
            else:
                continue
            changed = True
        if changed:
            self.evidence = replace(evidence, zones=dict(self._zones), gone=dict(self._gone))
        return changed

    def _settle(self, zone: ZoneEvidence) -> None:
        before = self._zones.get(zone.name)
        self._zones[zone.name] = zone
        if before is not None and before.pieces == zone.pieces:
            return
        now = {placed.face.piece for placed in zone.pieces} - {BACK}
        for placed in before.pieces if before else ():
            piece = placed.face.piece
            if piece not in now and self._places.get(piece) == zone.name:
                self._gone[piece] = self._places.pop(piece)
        for piece in now:
            source = self._places.get(piece, zone.name)
            if source != zone.name:
                left = self._zones[source]
                kept = tuple(placed for placed in left.pieces if placed.face.piece != piece)
                self._zones[source] = replace(left, pieces=kept)
            self._places[piece] = zone.name
            self._gone.pop(piece, None)

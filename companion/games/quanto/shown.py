"""A card that was held out seems to lie under whatever is laid there next, but it went with the hand."""

from dataclasses import replace

from companion.table.evidence import Evidence, Placed, Presence, ZoneEvidence

_Stay = tuple[str, int]
"""A card, and when it came into its zone."""


class ShownCards:
    def __init__(self) -> None:
        self._held: set[_Stay] = set()
        """For long enough that the zone settled, and not read since without an arm."""
        self._withdrawn: set[_Stay] = set()
        self._laid_ns: dict[_Stay, int] = {}
        """When a withdrawn card was really played to the same zone."""

    def follow(self, evidence: Evidence) -> None:
        for zone in evidence.zones.values():
            for placed in zone.pieces:
                stay = _stay_of(placed)
                if stay in self._withdrawn and placed.presence is Presence.THERE:
                    self._withdrawn.remove(stay)
                    self._laid_ns[stay] = evidence.at_ns
                elif placed.held and zone.settled:
                    self._held.add(stay)
                elif stay in self._held and not placed.held:
                    self._held.remove(stay)
                    if placed.presence is not Presence.THERE:
                        self._withdrawn.add(stay)

    def corrected(self, evidence: Evidence) -> Evidence:
        if not self._withdrawn and not self._laid_ns:
            return evidence
        return replace(evidence, zones={name: self._zone(zone) for name, zone in evidence.zones.items()})

    def _zone(self, zone: ZoneEvidence) -> ZoneEvidence:
        stays = list(map(_stay_of, zone.pieces))
        if self._withdrawn.isdisjoint(stays) and self._laid_ns.keys().isdisjoint(stays):
            return zone
        pieces = (
            placed._replace(since_ns=self._laid_ns.get(stay, placed.since_ns))
            for placed, stay in zip(zone.pieces, stays, strict=True)
            if stay not in self._withdrawn
        )
        return replace(zone, pieces=tuple(pieces))


def _stay_of(placed: Placed) -> _Stay:
    return placed.face.piece, placed.since_ns

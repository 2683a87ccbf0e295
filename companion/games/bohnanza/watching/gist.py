"""What matters about a zone's evidence, apart from the arms that pass over it."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from companion.games.bohnanza.layout import LAYOUT
from companion.table.evidence import Placed, Presence, ZoneEvidence

SLOTS = Counter(zone.name for mat in LAYOUT.mats for zone in mat.zones for _ in zone.slots)
"""By zone name."""

# Cards whose slots differ by less lie on top of each other.
SAME_SLOT = 0.35

Stay = tuple[str, int]
"""A card and when it came to its zone."""


class Gist(NamedTuple):
    zone: ZoneEvidence
    substance: object
    """Equal for as long as the zone need not be read again."""
    was_clear: bool
    unsure: bool


def is_veiled(zone: str, placed: Placed) -> bool:
    """Covered, or out of sight beyond the mat, where no bare paper can show that it has left."""
    beyond = placed.slot > SLOTS[zone] - 0.5
    return placed.presence is Presence.COVERED or (beyond and placed.presence is Presence.HIDDEN)


def gist_of(zone: ZoneEvidence, before: Gist | None, *doubted: Container[Stay]) -> Gist:
    """It matters whether a `doubted` card is really read."""
    cards, unsure = [], not zone.settled
    for placed in zone.pieces:
        stay, veiled = (placed.face.piece, placed.since_ns), is_veiled(zone.name, placed)
        hidden = placed.presence is Presence.HIDDEN and not veiled
        in_doubt = hidden and any(stay in stays for stays in doubted)
        cards.append((placed.face.id, placed.since_ns, round(placed.slot, 1), placed.held, veiled, in_doubt))
        unsure = unsure or placed.held or (hidden and not in_doubt and not placed.untouched)
    was_clear = zone.clear or (before is not None and before.was_clear)
    return Gist(zone, (cards, zone.located, was_clear, zone.changed_ns), was_clear, unsure)

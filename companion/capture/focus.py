"""Decides when a camera that holds its focus should focus again."""

from companion.table.evidence import SECOND, Sighting

# A camera is focused at boot, and hung afterwards. Far out of focus, not even the blur can be told.
_SIGNS = ("blurred", "no-tags")
FIRST_WAIT_NS = 3 * SECOND
# Focusing does not mend a smeared lens or a bare table, and a hunting lens must not blur a whole game.
LONGEST_WAIT_NS = 60 * SECOND


class FocusTimer:
    def __init__(self) -> None:
        self._since_ns: int | None = None
        self._wait_ns = FIRST_WAIT_NS

    def is_due(self, sighting: Sighting) -> bool:
        """Whether to focus again.

        It is due once the picture has been poor for a while, in a frame with no hand for the lens to pick.
        """
        if not any(flaw.code in _SIGNS for flaw in sighting.reading.flaws):
            self._since_ns, self._wait_ns = None, FIRST_WAIT_NS
            return False
        if self._since_ns is None:
            self._since_ns = sighting.at_ns
        if sighting.reading.motion or sighting.at_ns - self._since_ns < self._wait_ns:
            return False
        self._since_ns, self._wait_ns = sighting.at_ns, min(3 * self._wait_ns, LONGEST_WAIT_NS)
        return True

"""A camera's own exposure and focus, which follow whatever comes into the picture."""

import math
from typing import Any

import cv2

EXPOSURE_LAG_S = 0.5
GAINS = (0.6, 1.6)
FOCUS_SHARE = 0.3
"""The focus goes to what fills this much of the picture's middle ninth."""
FOCUS_LAG_S = 0.7
HANDS_BLUR_WIDTHS = 0.9 / 1920
"""The table's blur with the focus on a hand, as a sigma: at f/1.8, with a hand at 40 cm, a table at 59."""


class Automatic:
    def __init__(self) -> None:
        self.gain = 1.0
        self.on_hands = False
        self._now_s, self._hands_s = 0.0, -math.inf

    def meter(self, at_s: float, bare: Any, through: Any, own: Any) -> None:
        """In cells: the table with nothing over it, how much of that shows, and the arms' own light."""
        seen = cv2.mean(cv2.multiply(bare, through, scale=1 / 255))[0] + cv2.mean(own)[0]
        wanted = min(max(cv2.mean(bare)[0] / max(seen, 1), GAINS[0]), GAINS[1])
        self.gain += (wanted - self.gain) * (1 - math.exp((self._now_s - at_s) / EXPOSURE_LAG_S))
        rows, columns = (side // 3 for side in through.shape)
        middle = through[rows:-rows, columns:-columns]
        if 1 - cv2.countNonZero(middle) / middle.size > FOCUS_SHARE:
            self._hands_s = at_s
        self._now_s, self.on_hands = at_s, at_s - self._hands_s < FOCUS_LAG_S

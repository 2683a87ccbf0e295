"""What a video and a folder of pictures both give: timed frames that are decoded on demand."""

from collections.abc import Callable
from typing import NamedTuple

from hardware.cameras.camera import Grey
from hardware.status import Status

OnDoubt = Callable[[Status], object]
"""Is told whatever makes a recording's timing, order or length uncertain."""

FOLDER_FPS = 10.0
FPS_RANGE = (0.01, 1000.0)


class Shot(NamedTuple):
    at_ns: int
    until_ns: int | None
    """When the next is due; None for a folder's last."""
    load: Callable[[], Grey]

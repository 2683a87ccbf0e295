"""Tag size, focus, light and angle, as the reader found them."""

import math
from statistics import median

from companion.device_words import advise
from companion.doctor.check import Check
from companion.wording import say
from vision.flaws import GOOD_MODULE_PX
from vision.reading import Flaw, Reading, Tag
from vision.tag import CODE_MODULES

_CHECK_OF_FLAW = {
    "blurred": "focus",
    "dark": "light",
    "glare": "light",
    "faint": "light",
    "flicker": "light",
    "tilted": "angle",
}


def picture_checks(reading: Reading) -> list[Check]:
    flaws: dict[str, Flaw] = {}
    for flaw in reading.flaws:
        flaws.setdefault(_CHECK_OF_FLAW.get(flaw.code, "tags"), flaw)
    checks = []
    for name in ("tags", "focus", "light", "angle"):
        if name in flaws:
            # An empty table is no fault, but nothing can be said of the picture either.
            blind = not reading.tags and flaws[name].code != "no-tags"
            checks.append(Check(name, "fail" if blind else "warn", advise(flaws[name], reading)))
        elif reading.tags:
            good = _size(reading) if name == "tags" else Check(name, "ok", say(f"device.{name}-ok"))
            checks.append(good)
    return checks or [Check("tags", "warn", say("device.flaw-no-tags"))]


def _size(reading: Reading) -> Check:
    module_px = median(_side_px(tag) for tag in reading.tags) / CODE_MODULES
    enough = round(module_px, 1) >= GOOD_MODULE_PX
    key = "device.tags-ok" if enough else "device.tags-small"
    return Check(
        "tags", "ok" if enough else "warn", say(key, count=len(reading.tags), size=f"{module_px:.1f}")
    )


def _side_px(tag: Tag) -> float:
    return sum(math.dist(tag.corners[corner - 1], tag.corners[corner]) for corner in range(4)) / 4

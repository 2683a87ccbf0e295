"""The judgement of a picture as the doctor's checks: tag size, focus, light, angle and mats."""

from companion.doctor.aiming import LIGHT_FAULTS, MAT_FAULTS, judge_picture
from companion.doctor.check import Check
from companion.games.game import Setup
from companion.wording import say
from vision.reading import Reading

_CHECK_OF_ADVICE = {
    **dict.fromkeys(LIGHT_FAULTS, "light"),
    **dict.fromkeys(MAT_FAULTS, "mats"),
    "blurred": "focus",
    "too-flat": "angle",
}


def picture_checks(reading: Reading, setup: Setup | None = None) -> list[Check]:
    """Light, focus, size and angle spoil each other's figures, so none is called fine while one is not."""
    judgement = judge_picture(reading, setup)
    found: dict[str, Check] = {}
    for advice in judgement.advice:
        name = _CHECK_OF_ADVICE.get(advice.code, "tags")
        # An empty table is no fault, but nothing can be said of the picture either.
        blind = not reading.tags and advice.code not in ("no-tags", "too-small")
        found.setdefault(name, Check(name, "fail" if blind else "warn", advice.text))
    if found.keys() - {"mats"}:
        return list(found.values())
    tags = say("device.tags-ok", count=len(reading.tags), size=f"{judgement.module_px:.1f}")
    fine = (Check(name, "ok", say(f"device.{name}-ok")) for name in ("focus", "light", "angle"))
    return [Check("tags", "ok", tags), *fine, *found.values()]

"""The judgement of a picture as the doctor's checks: tag size, focus, light, angle and mats."""

from companion.doctor.aiming import Advice, judge_picture
from companion.doctor.check import Check
from companion.games.game import Setup
from companion.wording import say
from vision.reading import Reading

_CHECK_OF_ADVICE = {
    **dict.fromkeys(("dark", "glare", "faint", "flicker"), "light"),
    **dict.fromkeys(("no-mats", "mat-cut-off", "mat-missing", "test-cut-off"), "mats"),
    "blurred": "focus",
    "tilted": "angle",
}


def picture_checks(reading: Reading, setup: Setup | None = None) -> list[Check]:
    judgement = judge_picture(reading, setup)
    first: dict[str, Advice] = {}
    for advice in judgement.advice:
        first.setdefault(_CHECK_OF_ADVICE.get(advice.code, "tags"), advice)
    checks = []
    for name in ("tags", "focus", "light", "angle", "mats"):
        if name in first:
            # An empty table is no fault, but nothing can be said of the picture either.
            blind = not reading.tags and first[name].code != "no-tags"
            checks.append(Check(name, "fail" if blind else "warn", first[name].text))
        elif reading.tags and name == "tags":
            text = say("device.tags-ok", count=len(reading.tags), size=f"{judgement.module_px:.1f}")
            checks.append(Check(name, "ok", text))
        elif reading.tags and name != "mats":
            checks.append(Check(name, "ok", say(f"device.{name}-ok")))
    return checks

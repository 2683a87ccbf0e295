"""Puts a device's status or a picture's flaw into words. Each code has a sentence in the `device` domain."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.errors import CompanionError
from companion.wording import Phrase, say
from hardware.status import DeviceError, Status
from vision.flaws import MOSTLY_BURNT
from vision.reading import Flaw, Reading


def explain(status: Status) -> Phrase:
    if status.ok and status.values.get("name") == "phone":
        return say("device.camera-phone-ok", **status.values)
    return say(f"device.{status.code}", **status.values)


@contextmanager
def explained() -> Iterator[None]:
    """Turns a DeviceError into a CompanionError."""
    try:
        yield
    except DeviceError as error:
        raise CompanionError(explain(error.status)) from error


def advise(flaw: Flaw, reading: Reading, seat: int | None = None) -> Phrase:
    """What to change. Give `seat` when the flaw is known to lie on that player's mat."""
    if flaw.figures.get("burnt", 0) >= MOSTLY_BURNT:
        return say("device.aim-too-bright")
    values: dict[str, Phrase] = {}
    if flaw.box is not None:
        left, top, right, bottom = flaw.box
        column = min(2, max(0, int(1.5 * (left + right) / reading.size[0])))
        row = min(2, max(0, int(1.5 * (top + bottom) / reading.size[1])))
        third = f"{('top', 'middle', 'bottom')[row]}-{('left', 'centre', 'right')[column]}"
        values["place"] = (
            say(f"device.place-{third}") if seat is None else say("device.place-seat", seat=seat)
        )
    return say(f"device.flaw-{flaw.code}", **values)

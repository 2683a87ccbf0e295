"""Puts a device's status into words. Each code has its sentence in the `device` domain."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.errors import CompanionError
from companion.wording import Phrase, say
from hardware.status import DeviceError, Status


def explain(status: Status) -> Phrase:
    return say(f"device.{status.code}", **status.values)


@contextmanager
def explained() -> Iterator[None]:
    """Turns a DeviceError into a CompanionError."""
    try:
        yield
    except DeviceError as error:
        raise CompanionError(explain(error.status)) from error

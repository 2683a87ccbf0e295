"""How a device is doing, as a stable code and the values that a sentence about it needs."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Status:
    code: str
    values: dict[str, int | str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.code.endswith("-ok")


class DeviceError(Exception):
    """A device cannot do its job; `status` says why."""

    def __init__(self, code: str, **values: int | str) -> None:
        super().__init__(code)
        self.status = Status(code, values)

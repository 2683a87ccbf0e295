"""Whether phones can reach the table."""

from companion.doctor.check import Check
from companion.wording import say
from hardware.network import EVERY_INTERFACE, is_loopback, lan_address


def network_check(host: str = "0.0.0.0") -> Check:
    """`host` is the address that the table listens on."""
    if is_loopback(host):
        return Check("network", "warn", say("device.network-loopback", host=host))
    if address := lan_address() if host in EVERY_INTERFACE else host:
        return Check("network", "ok", say("device.network-ok", address=address))
    return Check("network", "warn", say("device.network-missing"))

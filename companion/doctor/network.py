"""The address at which phones can reach this computer. Nothing is sent to find it."""

import contextlib
import fcntl
import socket
import struct
import sys
from pathlib import Path

from companion.doctor.check import Check
from companion.wording import say

ROUTES = Path("/proc/net/route")
_GET_ADDRESS = 0x8915  # Linux's SIOCGIFADDR
# Containers' bridges and VPNs have addresses that phones cannot reach.
_VIRTUAL = ("docker", "br-", "virbr", "veth", "tun", "tap", "wg", "tailscale")


def network_check() -> Check:
    if address := lan_address():
        return Check("network", "ok", say("device.network-ok", address=address))
    return Check("network", "warn", say("device.network-missing"))


def lan_address() -> str | None:
    """The IPv4 address on the way to the router; on a hotspot, which has none, the one that there is."""
    found = _addresses()
    outward = _default_interfaces()
    for name in sorted(found, key=lambda name: (name.startswith(_VIRTUAL), name not in outward)):
        if not found[name].startswith("127."):
            return found[name]
    return None


def _addresses() -> dict[str, str]:
    found = {}
    if sys.platform != "linux":
        with contextlib.suppress(OSError):
            found[""] = socket.gethostbyname(socket.gethostname())
        return found
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):
                answer = fcntl.ioctl(probe, _GET_ADDRESS, struct.pack("256s", name.encode()))
                found[name] = socket.inet_ntoa(answer[20:24])
    return found


def _default_interfaces() -> set[str]:
    try:
        rows = [line.split() for line in ROUTES.read_text().splitlines()]
    except OSError:
        return set()
    return {row[0] for row in rows if row[1:2] == ["00000000"]}

"""The address at which phones can reach this computer. Nothing is sent to find it."""

import re
import socket
from pathlib import Path

import psutil

ROUTES = Path("/proc/net/route")
# Containers' bridges and VPNs have addresses that phones cannot reach.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|virbr|veth|u?tun|tap|wg|ppp|vmnet|vboxnet)|tailscale|zerotier|vpn|virtual|vmware",
    re.IGNORECASE,
)
# Windows and macOS tell no routes, but name the usual interfaces so.
_USUAL = re.compile(r"wi-?fi|wlan|en0", re.IGNORECASE)

EVERY_INTERFACE = ("0.0.0.0", "::", "")


def is_loopback(host: str) -> bool:
    return host.startswith("127.") or host in ("::1", "localhost")


def lan_address() -> str | None:
    """The IPv4 address on the way to the router; on a hotspot, which has none, the one that there is."""
    found = _addresses()
    outward = _default_interfaces()

    def doubts(name: str) -> tuple[bool, ...]:
        unassigned = found[name].startswith("169.254.")
        return unassigned, bool(_VIRTUAL.search(name)), name not in outward, not _USUAL.match(name)

    return next((found[name] for name in sorted(found, key=doubts) if not is_loopback(found[name])), None)


def _addresses() -> dict[str, str]:
    """Of the interfaces that are up, by name."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    listed = ((name, each) for name, found in psutil.net_if_addrs().items() for each in reversed(found))
    return {name: each.address for name, each in listed if name in up and each.family == socket.AF_INET}


def _default_interfaces() -> set[str]:
    try:
        rows = [line.split() for line in ROUTES.read_text().splitlines()]
    except OSError:
        return set()
    return {row[0] for row in rows if row[1:2] == ["00000000"]}

"""Who is a joined phone, and which requests come from the table's own pages."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Iterable

from web.records import Keys

# No letters or digits that look alike, as the code may be typed. Eight of them are 39 bits.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"
CODE_LENGTH = 8

# What home routers put behind a machine's name.
HOME_DOMAINS = ("lan", "home", "home.arpa", "internal", "localdomain", "fritz.box")

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+?)\.?)(?::\d{1,5})?")


def new_keys() -> Keys:
    return Keys("".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)), secrets.token_hex(32))


def join_url(address: str, code: str) -> str:
    """What the join QR holds. `address` is like "http://192.168.1.20:8080"."""
    return f"{address.rstrip('/')}/join/{code}"


def is_code(keys: Keys, typed: str) -> bool:
    """Case, spaces and dashes do not matter."""
    return _same(re.sub(r"[\s-]", "", typed).upper(), keys.code)


def new_pass(keys: Keys) -> str:
    """A joined phone's cookie. It is signed instead of stored, so that new keys end all of them at once."""
    phone = secrets.token_hex(8)
    return f"{phone}.{_signature(keys, phone)}"


def is_pass(keys: Keys, cookie: str) -> bool:
    phone, _, signature = cookie.partition(".")
    return cookie.isascii() and _same(signature, _signature(keys, phone))


def _signature(keys: Keys, phone: str) -> str:
    return hmac.new(keys.secret.encode(), phone.encode(), hashlib.sha256).hexdigest()


def _same(given: str, expected: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, expected)


class OwnNames:
    """The table's host names. Any other is a site that has pointed its own name at us (DNS rebinding)."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        machine = socket.gethostname().lower()
        short = machine.partition(".")[0]
        self._names = {"localhost", machine, short, *(f"{short}.{domain}" for domain in HOME_DOMAINS)}
        self._names.update(name.lower().rstrip(".") for name in extra)

    def __contains__(self, host_header: str) -> bool:
        found = _HOST.fullmatch(host_header.lower())
        if found is None:
            return False
        host = found["ipv6"] or found["name"]
        try:
            ipaddress.ip_address(host)
        except ValueError:
            # mDNS renames a machine whose name is taken, and no site on the internet can be in .local.
            return host in self._names or host.endswith(".local")
        return True

"""Who has joined or may watch, and which requests come from the table's own pages."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Iterable
from typing import Literal

from web.records import Keys

Access = Literal["joined", "watching", "stranger"]
"""A stranger gets seats and scores. Whoever is watching also gets names and the game, and changes nothing."""
AskOutcome = Literal["waiting", "admitted", "crowded", "expired"]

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


def watch_code(keys: Keys) -> str:
    """It follows from the secret, so new keys end it too."""
    digest = bytes.fromhex(_signature(keys, "watch.code.1"))
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])


def watch_url(address: str, keys: Keys) -> str:
    return f"{address.rstrip('/')}/watch/{watch_code(keys)}"


def access_by_code(keys: Keys, typed: str) -> Access:
    """Case, spaces and dashes do not matter."""
    code = re.sub(r"[\s-]", "", typed).upper()
    return "joined" if _same(code, keys.code) else "watching" if _same(code, watch_code(keys)) else "stranger"


def new_pass(keys: Keys, access: Access = "joined") -> str:
    """A phone's cookie. It is signed instead of stored, so that new keys end all of them at once."""
    phone = secrets.token_hex(8)
    return f"{phone}.{_signature(keys, phone if access == 'joined' else f'{access}.{phone}')}"


def access_by_pass(keys: Keys, cookie: str) -> Access:
    phone, _, signature = cookie.partition(".")
    if not cookie.isascii():
        return "stranger"
    if _same(signature, _signature(keys, phone)):
        return "joined"
    return "watching" if _same(signature, _signature(keys, f"watching.{phone}")) else "stranger"


def _signature(keys: Keys, text: str) -> str:
    return hmac.new(keys.secret.encode(), text.encode(), hashlib.sha256).hexdigest()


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

"""Who is a joined phone."""

import secrets

from web.records import Keys

# No letters or digits that look alike, as the code may be typed. Eight of them are 39 bits.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"
CODE_LENGTH = 8


def new_keys() -> Keys:
    return Keys("".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)), secrets.token_hex(32))


def join_url(address: str, code: str) -> str:
    """What the join QR holds. `address` is like "http://192.168.1.20:8080"."""
    return f"{address.rstrip('/')}/join/{code}"

"""Where phones find the table."""

from companion.doctor.network import lan_address

_EVERY_INTERFACE = ("0.0.0.0", "::", "")


def table_address(host: str, port: int) -> str:
    """Numeric where it can be, since many phones cannot look up `.local` names."""
    if host in _EVERY_INTERFACE:
        host = lan_address() or "127.0.0.1"
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}" if port == 80 else f"http://{name}:{port}"

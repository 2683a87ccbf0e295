"""A match's header and its append-only log."""

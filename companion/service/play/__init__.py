"""The match thread: its events, the state that it owns, and the snapshots that it publishes."""

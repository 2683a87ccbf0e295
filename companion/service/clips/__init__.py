"""The clips behind "Show me": what is kept of the last seconds, and what a phone gets of it."""

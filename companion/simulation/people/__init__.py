"""How a family handles pieces, and what else goes on at its table."""

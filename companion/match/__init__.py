"""One match being played: its table, its referee and its log."""

"""The computer as a player, for any game that lists its legal moves."""

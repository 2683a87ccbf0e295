"""The turn referee: follows any card game from the clues on the table. docs/turn-referee.md explains it."""

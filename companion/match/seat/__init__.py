"""The computer at the table: its seat, hints, and the look back on a match."""

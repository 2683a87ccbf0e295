"""The running table: one thread that owns the match, and all that the pages ask of it."""

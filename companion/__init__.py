"""Table Companion: a camera referee for real tabletop games."""

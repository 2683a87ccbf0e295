"""Cameras, buzzers, lamps, sound and systemd notices. Knows no game."""

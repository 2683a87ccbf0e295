"""Writes matches, pictures of presses and bug reports to the store while play goes on."""

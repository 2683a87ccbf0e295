"""Reads the files that people write or bring: settings, other small text files, and photos."""

"""Acorns: a trick-taking game for Table Companion."""

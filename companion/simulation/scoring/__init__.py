"""Holds a refereed game against what the bots really did."""

"""The first release's interface for refereeing a game with turns, kept for programs that were built on it.

No match uses it: `companion.referee.turns` is the turn referee.
"""

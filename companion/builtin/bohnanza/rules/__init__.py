"""The rules of Bohnanza. Beside the rulebook, read `turn` and then `fields`; `variant` has the levels.

`engine` offers them to the log and the pages. What no rulebook has is in `refereeing`.
"""

"""How far-fetched each assumption is. What simply follows the rules and the order seen is nearly free.

They are weighed against a foul (60) and against leaving something unexplained (100).
"""

# Makes the shorter of two stories win.
MOVE = 0.1
# Cards laid in one glance usually lie in the order of play.
SLOT_ORDER = 0.4
# An arm may have hidden a card until after a later one was seen.
TIME_ORDER = 2.0
# The played card lay in the display for a moment, or revealed cards never lay in their zone.
DETOUR = 1.0
# A card came and was taken between two looks.
BETWEEN_LOOKS = 1.5
# Two players seldom act within one glance.
SAME_GLANCE = 3.0
# A card that came and went, or lies alone at a seat, was perhaps only shown.
ONLY_SHOWN = 1.0
STRAY = 4.0
# A move is being made: cards are in the air, or the played card is yet to come.
HALF_MADE = 5.0
# A Quanto's tile is often taken late.
NO_TILE = 4.0
# A card changed piles, and the story has no 1 for that.
UNEARNED = 6.0
FORGOT_REFILL = 8.0
FORGOT_EFFECT = 14.0
# The played card lies buried in a pile.
BURIED = 10.0
# So does a discarded 2 or 3 that was taken in the same turn.
BURIED_DISCARD = 16.0
# A capture was laid in the Quanto's place, or the reverse.
WRONG_PLACE = 20.0
# The turn is not where the story has it, though nothing shows which discard was missed.
LOST_TURN = 25.0
# In a fan every card shows, so a played card that does not is strange.
NOT_IN_THE_FAN = 40.0
# Blaming someone for cards that nobody saw them take is worse than not knowing where those went.
BLIND_BLAME = 45.0

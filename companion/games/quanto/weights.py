"""How far-fetched each assumption is. What simply follows the rules and the order seen is nearly free.

They are weighed against a foul, at 60: one or two slips are likelier than a foul, and three are not.
"""

# Makes the shorter of two stories win.
MOVE = 0.25
# Cards laid in one glance usually lie in the order of play.
SLOT_ORDER = 1.0
# An arm may have hidden a card until after a later one was seen, but not for long.
TIME_ORDER = 18.0
TIME_ORDER_PER_S = 7.0
# The played card lay in the display for a moment, or revealed cards never lay in their zone.
DETOUR = 3.0
# A card lay in the reveal zone, and the story has no 3 for it.
MISPLACED = 20.0
# A card came and was taken between two looks.
BETWEEN_LOOKS = 4.5
# Two players seldom act within one glance.
SAME_GLANCE = 9.0
# A card that came and went, or lies alone at a seat, was perhaps only shown.
ONLY_SHOWN = 3.0
STRAY = 12.0
# Not so one that lay in the display while others came, unless it was dealt in error and taken back.
LINGERED = 30.0
# Nor one that was laid at a seat together with others.
LEFT_OUT = 40.0
# People seldom lay a display card on top of another, so a covered one has probably gone.
COVERED = 32.0
# A move is being made: cards are in the air, or the played card is yet to come.
HALF_MADE = 8.0
# But no played card could finish it, or none has for long.
OVERDUE = 70.0
# A Quanto's tile is often taken late.
NO_TILE = 10.0
# Whoever extends a Quanto has no use for another tile.
SECOND_TILE = 24.0
# A card changed piles, and the story has no 1 for that.
UNEARNED = 32.0
FORGOT_REFILL = 24.0
# At a table that refills before it sweeps the catch, a card that comes after that is likelier a discard.
LATE_REFILL = 28.0
FORGOT_EFFECT = 36.0
# The played card lies buried in a pile.
BURIED = 26.0
# So does a discarded 2 or 3 that was taken in the same turn.
BURIED_DISCARD = 40.0
# Or the last card of a refill, which the next player took before the arm had left it.
BURIED_REFILL = 50.0
# A capture was laid in the Quanto's place, or the reverse.
WRONG_PLACE = 45.0
# The turn is not where the story has it, though nothing shows which discard was missed.
LOST_TURN = 58.0
# In a fan every card shows, so a played card that does not is strange.
NOT_IN_THE_FAN = 55.0
# A refill was taken by the next player before it was seen, or someone acted in the midst of another's move.
OVERTAKEN = 20.0
# A card had left the display before the previous move was over.
GONE_BEFORE = 35.0
# A move that was shown, but is not among those that the table suggests now.
NO_LONGER_SEEN = 70.0
# Whoever forgets to refill forgets all of it.
PART_OF_A_REFILL = 6.0
# Blaming someone for cards that nobody saw them take is worse than not knowing where those went.
BLIND_BLAME = 150.0
# On top of the referee's own weight, so that a foul after a lost turn still beats no explanation.
UNEXPLAINED = 80.0
# Each card yet to be explained, when the search picks the story to go on with.
TO_GO = 6.0

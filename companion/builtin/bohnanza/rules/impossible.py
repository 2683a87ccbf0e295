"""The refusal of a move that makes no sense, as opposed to one that breaks a rule."""

from companion.games.game import Foul, IllegalMove
from companion.wording import Phrase, say


def impossible(text: Phrase | None = None) -> IllegalMove:
    """A move that cannot be carried out, even if it is let stand."""
    return IllegalMove(Foul("impossible", text or say("bohnanza.impossible")))

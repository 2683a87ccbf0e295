"""Lily Hop, as it stands on the shelf."""

from companion.games.game import JUST_KEEP_SCORE, Game, Setup
from companion.wording import Phrase, say

from .cards import HAND, PATH, PIECES, shown
from .kit.layout import LAYOUT
from .legal_moves import LilyHopMoves
from .rules import Data, Lay, LilyHopRules, State


def _aid(setup: Setup) -> tuple[Phrase, ...]:
    return (
        say("lily-hop.aid.deal", cards=HAND),
        say("lily-hop.aid.turn"),
        say("lily-hop.aid.points", hop=setup.data["hop"], colour=setup.data["colour"]),
        say("lily-hop.aid.end", cards=PATH),
    )


GAME: Game[State, Lay] = Game(
    id="lily-hop",
    players=range(2, 5),
    options=(JUST_KEEP_SCORE,),
    data_shape=Data,
    every_piece=PIECES,
    pieces=lambda _setup: PIECES,
    layout=LAYOUT,
    rules=LilyHopRules,
    legal_moves=lambda setup: LilyHopMoves(LilyHopRules(setup), setup.seats),
    aid=_aid,
    name_of=lambda face: shown(face.id).label,
    hides_hands=lambda _setup: True,
)

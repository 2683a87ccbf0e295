"""Acorns, as it stands on the shelf."""

from companion.games.game import JUST_KEEP_SCORE, Game
from companion.wording import say

from .cards import HAND, PIECES, shown
from .kit.layout import LAYOUT
from .legal_moves import AcornsMoves
from .rules import AcornsRules, Data, Move, State

GAME: Game[State, Move] = Game(
    id="acorns",
    players=range(2, 5),
    options=(JUST_KEEP_SCORE,),
    data_shape=Data,
    every_piece=PIECES,
    pieces=lambda _setup: PIECES,
    layout=LAYOUT,
    rules=AcornsRules,
    legal_moves=lambda setup: AcornsMoves(AcornsRules(setup), setup.seats),
    aid=lambda setup: (
        say("acorns.aid.deal", cards=HAND),
        say("acorns.aid.turn"),
        say("acorns.aid.trick", trump=say(f"acorns.colour.{setup.data['trump']}")),
        say("acorns.aid.end"),
    ),
    name_of=lambda face: shown(face.id).label,
    hides_hands=lambda _setup: True,
)

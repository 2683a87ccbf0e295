"""Bubble Bomb as the rest of the application sees it."""

from companion.games.bubble_bomb.bombs import name_of
from companion.games.bubble_bomb.layout import LAYOUT
from companion.games.bubble_bomb.moves import Claim
from companion.games.bubble_bomb.pieces import EVERY_PIECE, HouseNumbers, pieces
from companion.games.bubble_bomb.rules import BubbleBombRules, Standings
from companion.games.game import Game, Option, Setup
from companion.wording import Phrase, say


def aid(setup: Setup) -> tuple[Phrase, ...]:
    rules = BubbleBombRules(setup)
    seconds = f"{rules.house.lock_seconds:g}"
    return (
        say("bubble-bomb.aid.set-up"),
        say("bubble-bomb.aid.play"),
        say("bubble-bomb.aid.boom"),
        say("bubble-bomb.aid.bubble", points=rules.house.bubble_bomb_points),
        say(
            "bubble-bomb.aid.false-point" if rules.false_boom_costs else "bubble-bomb.aid.false",
            seconds=seconds,
        ),
        say("bubble-bomb.aid.race", points=rules.house.points_to_win)
        if rules.is_race
        else say("bubble-bomb.aid.bag"),
    )


GAME: Game[Standings, Claim] = Game(
    id="bubble-bomb",
    players=range(2, 5),
    options=(Option("false-boom", ("lock", "point")), Option("bomb-counts-to-nine", (True, False))),
    data_shape=HouseNumbers,
    every_piece=EVERY_PIECE,
    pieces=pieces,
    layout=LAYOUT,
    rules=BubbleBombRules,
    aid=aid,
    name_of=lambda face: name_of(face.id),
)
